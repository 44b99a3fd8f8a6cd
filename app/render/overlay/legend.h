#pragma once

#include "app/render/overlay/pen.h"
#include "app/workspace/workspace.h"

namespace nearglow {

/// Says what the colours mean: a bar for numbers or heights, and a list with counts for categories.
class Legend {
 public:
  /// Draws nothing if the viewport has no room for a legend.
  void draw(const Pen& pen, const Workspace& workspace, std::optional<glm::dvec2> pointer_px);

  /// Hit tests on what was last drawn.
  bool covers(glm::dvec2 px) const { return card_ && card_->contains(px); }
  std::optional<std::uint8_t> category_at(glm::dvec2 px) const;

  /// Moves a list that is too long to show.
  void scroll(double notches) { first_ -= 3 * notches; }

 private:
  /// Opens the card, and returns the place of its first line.
  Area begin_card(const Pen& pen, const Viewport& viewport, std::string_view heading, glm::dvec2 content_px);
  void draw_heights(const Pen& pen, const Workspace& workspace);

  std::optional<Area> card_;
  std::vector<std::pair<Area, std::uint8_t>> lines_;
  double first_ = 0;
  std::weak_ptr<const Coloring> listed_;
};

}  // namespace nearglow
