#pragma once

#include <utility>

#include "core/hit.h"
#include "core/progress_range.h"

namespace nearglow {

/// What to find for each place, and where to write it. The arrays are in the memory space of the places.
struct NeighbourQuery {
  HitLimit limit;
  Row* counts = nullptr;
  HitArrays hits;
  Row k = 0;
  const Row* offsets = nullptr;

  /// `k` hits for each place: its nearest points among those nearer than `below`.
  static NeighbourQuery nearest(Row k, HitArrays hits, double below = HUGE_VAL) {
    return {.limit = HitLimit::below(below), .hits = hits, .k = k};
  }

  /// How many points are no farther than `radius` from each place.
  static NeighbourQuery count(double radius, Row* counts) {
    return {.limit = HitLimit::up_to(radius), .counts = counts};
  }

  /// Those points, for place i from `offsets[i]` up to `offsets[i + 1]`. The offsets should be the running
  /// sums of the counts. If not, it is unspecified which of the points are written.
  static NeighbourQuery within(double radius, const Row* offsets, HitArrays hits) {
    return {.limit = HitLimit::up_to(radius), .hits = hits, .offsets = offsets};
  }

  /// Where one place's hits go, and how many.
  NEARGLOW_PORTABLE std::pair<HitArrays, Row> room_of(Row place) const {
    if (offsets == nullptr) return {hits.from(place * k), k};
    return {hits.from(offsets[place]), std::max(offsets[place + 1], offsets[place]) - offsets[place]};
  }
};

/// A sorted copy of points on an engine, which must outlive it, for searches from many places at once.
class NeighbourIndex {
 public:
  /// For the points, and for the places of one search.
  static constexpr Row most_rows = UINT32_MAX - 64;

  virtual ~NeighbourIndex() = default;

  /// Hits are ordered by length_of and then by row, so they are the same on every engine. A missing one has
  /// an infinite distance, and the number of the points' rows as its row.
  ///
  /// `places` have the points' dimensions, and lie in the engine's memory or the host's. One that is not
  /// finite has no neighbours. Throws OutOfMemory or Cancelled.
  virtual void search(const Positions& places, const NeighbourQuery& query,
                      const ProgressRange& progress) = 0;
};

}  // namespace nearglow
