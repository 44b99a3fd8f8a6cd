#pragma once

#include <array>
#include <vector>

#include "core/point_set.h"

/// k-nearest and radius searches from one place, on the points as they lie. They compare in float64, and
/// prune with the tiles as a pick does. For many places, a NeighbourIndex gives the same answers faster.
namespace nearglow {

struct Neighbour {
  Row row;
  Point position;
  double distance;
};

/// The rows of a set of `count` from whose positions a search guesses how far to look.
constexpr std::array<Row, 3> reach_rows(Row count) {
  return {count / 6, count / 2, count - count / 6 - 1};
}

/// The `k` points nearest a probe, or all if there are fewer. Nearest first, and equal distances by row.
/// Distances are in the probe's scale.
std::vector<Neighbour> nearest_neighbours(PointSet& points, const Probe& probe, std::size_t k);

inline std::vector<Neighbour> nearest_neighbours(PointSet& points, const Point& place, std::size_t k) {
  return nearest_neighbours(points, Probe{place}, k);
}

/// The same, but the first comes from the faster Search, whatever `k` is.
std::vector<Neighbour> nearest_points(PointSet& points, const Point& place, std::size_t k);

/// The `k` nearest, leaving out `row`.
std::vector<Neighbour> nearest_other_than(Row row, PointSet& points, const Probe& probe, std::size_t k);

/// Every point no farther from `place` than `radius`, in the same order.
std::vector<Neighbour> neighbours_within(PointSet& points, const Point& place, double radius);

}  // namespace nearglow
