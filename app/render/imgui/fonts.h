#pragma once

#include <imgui.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace nearglow {

/// The built-in font, and the system's for the characters that it lacks. Only characters that have been shown
/// are rasterised, since all of CJK would take seconds.
class Fonts {
 public:
  /// Asks for the characters of some UTF-8 text in the next load().
  void want(std::string_view text);
  bool lacks_some() const { return !unseen_.empty() || wants_title_font_ != has_title_font_; }

  /// The usual font until the next load(), which adds a larger one.
  ImFont* title_font();

  /// Replaces the fonts of the current ImGui context, between two frames.
  void load(float size_px, float title_size_px);

 private:
  /// A font file, and which of its fonts.
  using Face = std::pair<std::string, int>;

  void find_faces();
  void add_font(float size_px);

  bool wants_title_font_ = false;
  bool has_title_font_ = false;

  std::set<ImWchar> unseen_;
  std::set<ImWchar> extra_;
  std::vector<ImWchar> ranges_;
  std::map<Face, std::string> faces_;  ///< With their bytes, or none if they cannot be used.
};

}  // namespace nearglow
