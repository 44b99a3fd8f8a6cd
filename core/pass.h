#pragma once

#include <optional>
#include <stdexcept>
#include <variant>

#include "core/nearest.h"
#include "core/screen_metric.h"
#include "core/splat.h"
#include "core/sprite.h"

/// The inputs and results of PointSet::pass.
namespace nearglow {

/// Gives each point the key that a pick minimises.
using Metric = std::variant<Distance<float>, Distance<double>, ScreenMetric>;

/// Whether a metric asks for each point's layer.
inline bool is_layered(const Metric& metric) {
  const auto* on_screen = std::get_if<ScreenMetric>(&metric);
  return on_screen != nullptr && on_screen->lowest_layer > 0;
}

/// A render target. Every engine can draw into host memory.
struct Canvas {
  void* data = nullptr;
  Memory memory = Memory::host;
};

enum class Form {
  sprites,  ///< A Sprite for each point.
  splats,   ///< A Splat for each pixel, the top row first.
  sums      ///< An Accumulator for each pixel of each plane. Unlike splats, those of two sets merge exactly.
};

struct Drawing {
  Projection projection;
  Canvas canvas;
  HeightColors height_colors;
  Form form = Form::sprites;
  /// Ignored for sprites. A slice that does not start at 0 accumulates onto the previous drawing, which must
  /// have had the same projection, revision and indexed share.
  LodSlice lod;

  /// Pickable points with this colour map index get a layer of their own, above all others. It needs no
  /// restyling, but points that add up ignore it.
  std::optional<std::uint8_t> highlighted;

  Stacking stacking;  ///< The engine sets it, from the points' style.

  NEARGLOW_PORTABLE PackedColor with_highlight(PackedColor color) const {
    const bool is_highlighted = highlighted && (color & (never_picked | rgb_flag | 0xFF)) == *highlighted;
    return is_highlighted ? in_layer(color, stacking.layers) : color;
  }

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE Sprite sprite(Vec<Number, Dimensions> point, PackedColor color) const {
    return sprite_of(point, with_highlight(color), projection, stacking.by_rank);
  }
};

struct Pass {
  std::optional<Metric> pick;
  std::optional<Drawing> draw;
  bool wants_runner_up = false;
};

struct PassResult {
  Candidate best;  ///< The smallest key, at its lowest row: exactly what plain_scan gives.
  /// The slice that was asked for, or all points if the pass had to move them. Within without_waiting() it
  /// may end earlier or later, and if it is empty the canvas is unwritten.
  LodSlice drawn;
  /// If it was wanted: no other point has a smaller key than this. 0 where an engine cannot tell at no cost.
  Key runner_up = 0;
};

/// Calls `scan(typed positions, typed metric)` with the types that the two arguments hold.
template <class Result = Candidate, class Scan>
Result with_types(const Positions& positions, const Metric& metric, const Scan& scan) {
  return with_type(positions, [&]<class Points>(const Points& points) {
    return std::visit(
        [&]<class KeyOf>(const KeyOf& key_of_point) -> Result {
          if constexpr (KeyOf::template supports<typename Points::Number, Points::axis_count>) {
            return scan(points, key_of_point);
          } else {
            throw std::logic_error("this metric does not suit these positions");
          }
        },
        metric);
  });
}

}  // namespace nearglow
