#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <span>
#include <vector>

#include "core/projection.h"

namespace nearglow {

/// A non-owning view of a polygon's edges, binned into horizontal bands. A point is tested only against its
/// own band's edges, so a lasso with a thousand corners costs little more than a box.
struct Outline {
  struct Edge {
    glm::dvec2 from;
    glm::dvec2 to;
  };

  static constexpr int bands = 256;

  std::span<const Edge> edges;
  std::span<const std::uint32_t> band_starts;  ///< Each band's offset in `edges`, then the total.
  glm::dvec2 min;
  glm::dvec2 max;
  double bands_per_unit;

  NEARGLOW_PORTABLE int band_at(double y) const {
    const double band = (y - min.y) * bands_per_unit;
    return band < bands ? static_cast<int>(band) : bands - 1;
  }

  /// Nonzero winding rule, so a lasso may cross itself. Points on an edge count as inside.
  NEARGLOW_PORTABLE bool contains(glm::dvec2 point) const {
    if (!(point.x >= min.x && point.x <= max.x && point.y >= min.y && point.y <= max.y)) return false;
    const int band = band_at(point.y);
    int turns = 0;
    for (std::uint32_t i = band_starts[band]; i < band_starts[band + 1]; ++i) {
      const glm::dvec2 from = edges[i].from - point;
      const glm::dvec2 to = edges[i].to - point;
      const double side = from.x * to.y - from.y * to.x;
      if (side == 0 && from.x * to.x + from.y * to.y <= 0) return true;
      turns += int{from.y <= 0 && to.y > 0 && side > 0} - int{from.y > 0 && to.y <= 0 && side < 0};
    }
    return turns != 0;
  }
};

/// Owns an Outline's arrays.
class Polygon {
 public:
  /// The last of the corners, which must be finite, is joined to the first.
  explicit Polygon(std::span<const glm::dvec2> corners) {
    for (const glm::dvec2 corner : corners) {
      min_ = glm::min(min_, corner);
      max_ = glm::max(max_, corner);
    }
    const Outline frame = outline();
    std::vector<std::vector<Outline::Edge>> bands(Outline::bands);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Outline::Edge edge{corners[i], corners[(i + 1) % corners.size()]};
      const int last = frame.band_at(std::max(edge.from.y, edge.to.y));
      for (int band = frame.band_at(std::min(edge.from.y, edge.to.y)); band <= last; ++band) {
        bands[band].push_back(edge);
      }
    }
    band_starts_.push_back(0);
    for (const std::vector<Outline::Edge>& band : bands) {
      edges_.insert(edges_.end(), band.begin(), band.end());
      band_starts_.push_back(static_cast<std::uint32_t>(edges_.size()));
    }
  }

  Outline outline() const { return {edges_, band_starts_, min_, max_, Outline::bands / (max_.y - min_.y)}; }

 private:
  std::vector<Outline::Edge> edges_;
  std::vector<std::uint32_t> band_starts_;
  glm::dvec2 min_{HUGE_VAL};
  glm::dvec2 max_{-HUGE_VAL};
};

/// A screen-space outline. It selects the points that project inside it, at any depth.
struct Lasso {
  Projection projection;
  Outline outline_px;

  template <class Number, int Dimensions>
  NEARGLOW_PORTABLE bool takes(Vec<Number, Dimensions> point) const {
    const ScreenPoint spot = projection(point);
    return spot.depth >= 0 && outline_px.contains({spot.x_px, spot.y_px});
  }

  /// False only if it takes no point of the box.
  template <class Number, int Dimensions>
  bool may_take(const Box<Number, Dimensions>& box) const {
    const auto [x_px, y_px, depth] = projection(box);
    return !(depth.high < 0 || x_px.high < outline_px.min.x || x_px.low > outline_px.max.x ||
             y_px.high < outline_px.min.y || y_px.low > outline_px.max.y);
  }
};

}  // namespace nearglow
