#include "core/search.h"

#include <glm/common.hpp>

namespace nearglow {
namespace {

/// With scales more unequal than this, an offset could overflow float32 before being scaled down.
bool suits_float32(const Point& scale) {
  return std::min({scale.x, scale.y, scale.z}) > 0x1p-40;
}

/// A key that overflowed or underflowed is unreliable, unless its point is exactly at the probe.
template <class Real>
bool is_trustworthy(PointSet& points, const Probe& probe, Candidate best) {
  if (!best) return false;
  if (best.key >= key_of(std::numeric_limits<Real>::min())) return true;
  return Offset<double>(probe)(points.position_of(best.row)) == Point(0.0);
}

}  // namespace

Search::Search(const Probe& probe) : probe_(probe) {
  // Only the scales' ratios matter. Equal scales become exactly 1, which keeps exact ties exact.
  const Point scale = glm::abs(probe.scale);
  probe_.scale = scale / std::max({scale.x, scale.y, scale.z});
}

std::optional<Row> Search::run(PointSet& points, std::optional<Candidate> float32_best) const {
  if (points.info().type == NumberType::float32 && suits_float32(probe_.scale)) {
    const Candidate best = float32_best ? *float32_best : points.pick(float32_metric());
    if (is_trustworthy<float>(points, probe_, best)) return best.row;
  }
  Candidate best = points.pick(Distance<double>(probe_));
  if (!is_trustworthy<double>(points, probe_, best)) {
    // Squares also leave float64's range, for distances over 1e154 or under 1e-154. Rescale and retry.
    Probe rescaled = probe_;
    rescaled.scale *= best ? 0x1p600 : 0x1p-600;
    best = points.pick(Distance<double>(rescaled));
  }
  return best ? std::optional(best.row) : std::nullopt;
}

double distance_between(const Point& a, const Point& b) {
  return std::hypot(std::hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

}  // namespace nearglow
