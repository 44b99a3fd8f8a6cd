#pragma once

#include "app/workspace/cloud.h"
#include "core/neighbours.h"

namespace nearglow {

/// Answers for many places at once, through a NeighbourIndex of a cloud's points. For sharded points each
/// rank has an index of its own, and their answers are merged.
class PlaceSearch {
 public:
  /// For each place, its points: the nearest first, and equal distances by row.
  using Answers = std::vector<std::vector<Neighbour>>;

  /// `kept` is null, or the rows that may be found. `cloud` must outlive it. All functions throw OutOfMemory.
  PlaceSearch(const Cloud& cloud, const SharedRows& kept);

  /// How many points are no farther than `radius` from each place.
  std::vector<Row> count(const Positions& places, double radius);

  /// Those points. `counts` are as count() gives them.
  Answers within(const Positions& places, double radius, std::span<const Row> counts);

  Answers nearest(const Positions& places, Row k);

 private:
  Answers search(const Positions& places, std::span<const Row> counts, std::optional<double> radius);

  Sharded<PlaceSearch> shards_;
  PointArray copy_;  ///< Of points that are no array in host memory.
  Positions points_;
  std::unique_ptr<NeighbourIndex> index_;
};

}  // namespace nearglow
