#include "packed/partition.h"

#include <algorithm>

#include "core/bounds.h"

namespace nearglow {
namespace {

/// Half the length of the middle four fifths, which outliers do not change.
double spread_along(std::vector<Point>& sample, int axis) {
  const auto ranked = [&](std::size_t rank) {
    const auto nth = sample.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(sample, nth, {}, [axis](const Point& point) { return point[axis]; });
    return (*nth)[axis];
  };
  const std::size_t cut = sample.size() / 10;
  return ranked(sample.size() - 1 - cut) / 2 - ranked(cut) / 2;
}

}  // namespace

Partition::Partition(std::vector<Point> sample, int dimensions, int depth)
    : dimensions_(dimensions), depth_(depth), splits_(std::size_t{1} << depth) {
  if (sample.empty()) return;
  const Point spreads(spread_along(sample, 0), spread_along(sample, 1), spread_along(sample, 2));
  const double widest = std::max({spreads.x, spreads.y, spreads.z});
  for (int axis = 0; axis < dimensions; ++axis) {
    if (!has_other_unit(spreads[axis], widest, dimensions)) continue;
    // The others shrink, so that no coordinate can overflow.
    const double own = weights_[axis];
    weights_ *= std::max(spreads[axis] / widest, 0x1p-400);
    weights_[axis] = own;
  }
  split(1, sample);
}

void Partition::split(std::size_t node, std::span<Point> sample) {  // NOLINT(misc-no-recursion): to `depth_`.
  if (node >= splits_.size() || sample.size() < 2) return;
  Bounds bounds;
  for (const Point& point : sample) {
    bounds.add(point);
  }
  const Point size = bounds.half_size() * weights_;
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const auto along = [axis](const Point& point) { return point[axis]; };
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, middle, {}, along);
  // If half of the sample shares the least value, that alone goes to the left.
  const double at =
      along(*middle) > bounds.min[axis] ? along(*middle) : std::nextafter(along(*middle), HUGE_VAL);
  splits_[node] = {at, axis};
  const auto right =
      std::partition(sample.begin(), sample.end(), [&](const Point& point) { return along(point) < at; });
  split(2 * node, {sample.begin(), right});
  split(2 * node + 1, {right, sample.end()});
}

void Partition::find_leaves(std::span<const double> coordinates, std::uint32_t* leaves) const {
  constexpr std::size_t run_points = 32;
  const auto first_leaf = static_cast<std::uint32_t>(splits_.size());
  const std::size_t count = coordinates.size() / dimensions_;
  for (std::size_t first = 0; first < count; first += run_points) {
    const std::span nodes(leaves + first, std::min(run_points, count - first));
    const double* run = &coordinates[first * dimensions_];
    std::array<double, 3> low{};
    std::array<double, 3> high{};
    for (std::size_t axis = 0; axis < dimensions_; ++axis) {
      double least = HUGE_VAL;
      double most = -HUGE_VAL;
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        least = std::min(least, run[i * dimensions_ + axis]);
        most = std::max(most, run[i * dimensions_ + axis]);
      }
      low[axis] = least;
      high[axis] = most;
    }
    // The run descends as one until a plane cuts its box.
    std::uint32_t node = 1;
    while (node < first_leaf) {
      const auto& [at, axis] = splits_[node];
      if (low[axis] < at && high[axis] >= at) break;
      node = 2 * node + (low[axis] >= at ? 1 : 0);
    }
    std::ranges::fill(nodes, node);
    for (; node < first_leaf; node *= 2) {
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto& [at, axis] = splits_[nodes[i]];
        nodes[i] = 2 * nodes[i] + (run[i * dimensions_ + axis] >= at ? 1 : 0);
      }
    }
    for (std::uint32_t& leaf : nodes) {
      leaf -= first_leaf;
    }
  }
}

}  // namespace nearglow
