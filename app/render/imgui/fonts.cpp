#include "app/render/imgui/fonts.h"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <optional>
#include <sstream>

#include "assets/assets.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// Latin, Greek and Cyrillic, then punctuation: pairs of first and last.
constexpr std::array<ImWchar, 8> usual_ranges{0x20, 0x17F, 0x384, 0x3CE, 0x400, 0x45F, 0x2010, 0x2027};

bool is_usual(FcChar32 code) {
  for (std::size_t i = 0; i < usual_ranges.size(); i += 2) {
    if (code >= usual_ranges.at(i) && code <= usual_ranges.at(i + 1)) return true;
  }
  return false;
}

template <class Object, void (*Destroy)(Object*)>
using Owned = std::unique_ptr<Object, std::integral_constant<decltype(Destroy), Destroy>>;

/// The font's bytes, or none if ImGui would abort on them. It reads only TrueType and version 1 of CFF.
std::string readable_font(const std::string& path) {
  std::ostringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  std::string bytes = std::move(file).str();
  const std::string_view tables = std::string_view(bytes).substr(0, 2048);
  const bool is_known = tables.starts_with(std::string_view("\0\1\0\0", 4)) || tables.starts_with("OTTO") ||
                        tables.starts_with("ttcf");
  const bool has_outlines =
      tables.find("glyf") != std::string_view::npos || tables.find("CFF ") != std::string_view::npos;
  return is_known && has_outlines ? std::move(bytes) : std::string();
}

}  // namespace

void Fonts::want(std::string_view text) {
  while (!text.empty()) {
    const char32_t code = take_character(text).value_or(0);
    const bool is_new = code >= 0x80 && code <= IM_UNICODE_CODEPOINT_MAX && !is_usual(code) &&
                        !extra_.contains(static_cast<ImWchar>(code));
    if (is_new) unseen_.insert(static_cast<ImWchar>(code));
  }
}

void Fonts::find_faces() {
  const Owned<FcPattern, FcPatternDestroy> wish(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:regular")));
  FcConfigSubstitute(nullptr, wish.get(), FcMatchPattern);
  FcDefaultSubstitute(wish.get());
  FcResult result{};
  const Owned<FcFontSet, FcFontSetDestroy> likeliest(
      FcFontSort(nullptr, wish.get(), FcFalse, nullptr, &result));
  std::set<ImWchar> left = unseen_;
  for (int i = 0; likeliest && i < likeliest->nfont && !left.empty(); ++i) {
    FcCharSet* characters = nullptr;
    FcChar8* path = nullptr;
    int index = 0;
    FcPatternGetCharSet(likeliest->fonts[i], FC_CHARSET, 0, &characters);
    FcPatternGetString(likeliest->fonts[i], FC_FILE, 0, &path);
    FcPatternGetInteger(likeliest->fonts[i], FC_INDEX, 0, &index);
    const auto has = [&](ImWchar code) { return FcCharSetHasChar(characters, code) != FcFalse; };
    if (characters == nullptr || path == nullptr || std::ranges::none_of(left, has)) continue;
    // The index's upper half names an instance of a variable font.
    const Face face(reinterpret_cast<const char*>(path), index & 0xFFFF);
    if (!faces_.contains(face)) faces_[face] = readable_font(face.first);
    if (!faces_[face].empty()) std::erase_if(left, has);
  }
}

ImFont* Fonts::title_font() {
  wants_title_font_ = true;
  return ImGui::GetIO().Fonts->Fonts.back();
}

void Fonts::load(float size_px, float title_size_px) {
  if (!unseen_.empty()) find_faces();
  // Those still on screen will be wanted again.
  constexpr std::size_t most_kept = 3000;
  if (extra_.size() > most_kept && unseen_.size() < most_kept / 10) extra_.clear();
  extra_.merge(unseen_);
  ranges_.assign(usual_ranges.begin(), usual_ranges.end());
  for (const ImWchar code : extra_) {
    ranges_.insert(ranges_.end(), 2, code);
  }
  ranges_.push_back(0);

  ImGui::GetIO().Fonts->Clear();
  add_font(size_px);
  if (wants_title_font_) add_font(title_size_px);
  has_title_font_ = wants_title_font_;
}

void Fonts::add_font(float size_px) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = size_px;
  config.OversampleH = 2;
  const auto add = [&](std::string_view font) {
    config.FontDataOwnedByAtlas = false;
    atlas.AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()), size_px,
                               &config, ranges_.data());
  };
  if (const std::string_view font = asset("font"); !font.empty()) {
    add(font);
  } else {
    atlas.AddFontDefault(&config);
  }
  config.MergeMode = true;
  for (const auto& [face, bytes] : faces_) {
    config.FontNo = face.second;
    if (!bytes.empty()) add(bytes);
  }
}

}  // namespace nearglow
