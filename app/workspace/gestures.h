#pragma once

#include <optional>
#include <vector>

#include "app/workspace/input.h"
#include "app/workspace/selection.h"

namespace nearglow {

/// What dragging with the left button does.
enum class Tool { move, lasso, box, section };

struct Clicked {
  glm::dvec2 px;
};

struct Enclosed {
  std::vector<glm::dvec2> corners_px;
  Combine combine;
};

struct Sliced {
  glm::dvec2 from_px;
  glm::dvec2 to_px;
};
using Gesture = std::variant<Clicked, Enclosed, Sliced>;

/// Follows the left button, and tells clicks, outlines and a section's line from other drags.
class Gestures {
 public:
  Tool tool = Tool::move;

  /// A press that moves less than `slack_px` is a click. The second of a double click is not.
  std::optional<Gesture> apply(const Input& input, double slack_px);

  /// The corners so far, or none.
  std::vector<glm::dvec2> outline_px() const;

  /// Drops the outline that is being drawn. False if there was none.
  bool abandon();

 private:
  std::optional<Pressed> press_;
  std::vector<glm::dvec2> path_px_;
  bool has_moved_ = false;
};

}  // namespace nearglow
