#include "dataset/text_matcher.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "dataset/cells.h"

namespace nearglow {
namespace {

std::string normalized(std::string_view text) {
  constexpr int options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, decltype(&std::free)> owner(mapped, std::free);
  std::string plain = size < 0 ? std::string(text) : std::string(mapped, mapped + size);
  // These letters have no Unicode decomposition.
  constexpr auto letters = std::to_array<std::pair<std::string_view, std::string_view>>({{"ø", "o"},
                                                                                         {"ł", "l"},
                                                                                         {"đ", "d"},
                                                                                         {"ð", "d"},
                                                                                         {"ı", "i"},
                                                                                         {"ħ", "h"},
                                                                                         {"ŧ", "t"},
                                                                                         {"æ", "ae"},
                                                                                         {"œ", "oe"},
                                                                                         {"þ", "th"}});
  for (const auto& [letter, ascii] : letters) {
    for (std::size_t at = 0; (at = plain.find(letter, at)) != std::string::npos;) {
      plain.replace(at, letter.size(), ascii);
    }
  }
  return plain;
}

}  // namespace

TextMatcher::TextMatcher(std::string_view text)
    : plain_(normalized(text)),
      may_be_in_a_number_(plain_.find_first_not_of("0123456789.e+-") == std::string::npos) {}

bool TextMatcher::is_in(const Cell& cell) const {
  if (const auto* text = std::get_if<std::string>(&cell)) return is_in_text(*text);
  return may_be_in_a_number_ && is_in_text(text_of(cell));
}

bool TextMatcher::is_in_text(std::string_view text) const {
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte > 127; }))
    return normalized(text).find(plain_) != std::string::npos;
  const auto same = [](char ours, char plain) {
    return (ours >= 'A' && ours <= 'Z' ? ours - 'A' + 'a' : ours) == plain;
  };
  return plain_.empty() ||
         std::search(text.begin(), text.end(), plain_.begin(), plain_.end(), same) != text.end();
}

}  // namespace nearglow
