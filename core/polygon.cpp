#include "core/polygon.h"

#include <glm/common.hpp>

#include <algorithm>

namespace nearglow {

Polygon::Polygon(std::span<const glm::dvec2> corners) {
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

}  // namespace nearglow
