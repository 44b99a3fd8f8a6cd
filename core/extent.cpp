#include "core/extent.h"

#include <algorithm>
#include <functional>
#include <glm/geometric.hpp>
#include <numbers>
#include <random>

namespace nearglow {
namespace {

std::vector<Point> sample_of(PointSet& points) {
  std::vector<Point> sample = points.points_at(extent_rows(points.info().count));
  std::erase_if(sample, [](const Point& point) { return !is_finite(point); });
  return sample;
}

Range fences_along(const std::vector<Point>& sample, int axis) {
  std::vector<double> values(sample.size());
  std::ranges::transform(sample, values.begin(), [&](const Point& point) { return point[axis]; });
  return fences_of(std::move(values));
}

/// Removes the outliers from `sample`, and returns the bounds of the rest.
Bounds drop_outliers(std::vector<Point>& sample, const Bounds& all) {
  const std::array fences{fences_along(sample, 0), fences_along(sample, 1), fences_along(sample, 2)};
  const auto is_inside = [&](const Point& point) {
    const auto inside = [&](int axis) {
      return point[axis] >= fences[axis].low && point[axis] <= fences[axis].high;
    };
    return inside(0) && inside(1) && inside(2);
  };
  if (is_inside(all.min) && is_inside(all.max)) return all;
  std::erase_if(sample, std::not_fn(is_inside));
  Bounds robust_bounds;
  for (const Point& point : sample) {
    robust_bounds.add(point);
  }
  robust_bounds.points = all.points;
  return robust_bounds;
}

double clumping_of(const std::vector<Point>& sample, const Bounds& robust_bounds) {
  constexpr int side = 48;
  std::vector<int> cells(side * side);
  const auto cell_along = [&](const Point& point, int axis) {
    const double half_size = robust_bounds.half_size()[axis];
    return half_size > 0 ? (point[axis] / 2 - robust_bounds.min[axis] / 2) / half_size * (side - 0.001) : 0;
  };
  for (const Point& point : sample) {
    const double x = cell_along(point, 0);
    const double y = cell_along(point, 1);
    if (x >= 0 && x < side && y >= 0 && y < side) ++cells[static_cast<int>(y) * side + static_cast<int>(x)];
  }
  // Find the cell of the point at the 90th percentile of density.
  std::sort(cells.begin(), cells.end(), std::greater<>());
  auto cell = cells.begin();
  for (std::size_t passed = *cell; passed < sample.size() / 10 && cell + 1 != cells.end();) {
    passed += *++cell;
  }
  const int neighbours = *cell - 1;
  return std::max(1.0, static_cast<double>(neighbours * side * side) / static_cast<double>(sample.size()));
}

}  // namespace

std::vector<Row> scattered_rows(Row count, Row most) {
  std::vector<Row> rows(std::min(count, most));
  // Sample randomly: a fixed stride could alias with gridded data.
  std::mt19937_64 random(count);
  for (Row i = 0; i < rows.size(); ++i) {
    rows[i] = count <= most ? i : random() % count;
  }
  return rows;
}

Range fences_of(std::vector<double> sample) {
  std::sort(sample.begin(), sample.end());
  // Trims the fraction `share` from each end, then widens the range by `reach` times its length.
  const auto fences = [&](double share, double reach) {
    const auto cut = static_cast<std::size_t>(share * static_cast<double>(sample.size()));
    const double low = sample[cut];
    const double high = sample[sample.size() - 1 - cut];
    return high > low ? Range{low - reach * (high - low), high + reach * (high - low)}
                      : Range{-HUGE_VAL, HUGE_VAL};
  };
  // The far fences catch no-data sentinels, which may be numerous but lie very far out.
  const Range near = fences(0.02, 0.5);
  const Range far = fences(0.12, 30);
  return {std::max(near.low, far.low), std::min(near.high, far.high)};
}

double surface_spacing(const Extent& extent, const Point& stretch) {
  constexpr std::size_t least_points = 2000;
  constexpr std::size_t probes = 128;
  constexpr std::size_t few = 8;
  const std::vector<Point>& sample = extent.outline;
  if (sample.size() < least_points) return 0;

  // The squared radius that holds a few neighbours, and its growth for four times as many.
  std::vector<double> areas;
  std::vector<double> growths;
  std::vector<double> squares(sample.size());
  for (std::size_t probe = 0; probe < probes; ++probe) {
    const Point centre = sample[probe * sample.size() / probes];
    std::ranges::transform(sample, squares.begin(), [&](const Point& point) {
      const Point step = (point - centre) * stretch;
      return glm::dot(step, step);
    });
    std::partial_sort(squares.begin(), squares.begin() + 4 * few + 1, squares.end());
    if (!std::isnormal(squares[few])) continue;
    areas.push_back(std::numbers::pi * squares[few]);
    growths.push_back(squares[4 * few] / squares[few]);
  }
  if (areas.size() < probes / 2) return 0;
  std::ranges::sort(areas);
  std::ranges::sort(growths);

  // It grows by 4 on a surface, and by 2.5 in a volume.
  if (growths[growths.size() / 2] < 2.95) return 0;
  const double sampled_share = static_cast<double>(sample.size()) / static_cast<double>(extent.all.points);
  return std::sqrt(areas[areas.size() * 2 / 3] / few * sampled_share);
}

Bounds robust_bounds_of(PointSet& points, const RowSet& rows, const Bounds& all) {
  // A few rows are what the user asked for, however far apart they lie.
  constexpr std::size_t sampled = 4000;
  if (all.points <= sampled) return all;
  std::vector<Point> sample = points.points_at(rows.sample(sampled));
  std::erase_if(sample, [](const Point& point) { return !is_finite(point); });
  return sample.empty() ? all : drop_outliers(sample, all);
}

Extent measure_extent(PointSet& points, Bounds all) {
  std::vector<Point> sample = sample_of(points);
  if (sample.empty()) return is_finite(all.min) ? Extent{all, all} : Extent{};
  if (!is_finite(all.min)) {
    for (const Point& point : sample) {
      all.add(Bounds{point, point, 0});
    }
  }
  const Bounds robust_bounds = drop_outliers(sample, all);
  return {all, robust_bounds, sample, clumping_of(sample, robust_bounds)};
}

}  // namespace nearglow
