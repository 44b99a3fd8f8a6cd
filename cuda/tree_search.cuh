#pragma once

#include "core/neighbour_tree.h"
#include "cuda/launcher.cuh"

namespace nearglow {

/// Some of a search's places, in the order in which to take them.
struct PlaceList {
  Positions places;
  const std::uint32_t* rows = nullptr;  ///< Null for consecutive rows.
  unsigned first = 0;
  unsigned count = 0;
  const unsigned* count_on_device = nullptr;  ///< If set, `count` is only an upper bound.
  bool has_thresholds = false;  ///< Whether a packet has left one as the first distance of each place.

  __device__ unsigned size() const { return count_on_device != nullptr ? *count_on_device : count; }
  __device__ std::uint32_t row_at(unsigned i) const { return rows != nullptr ? rows[first + i] : first + i; }
};

/// Starts any query, with one warp for each place. Throws OutOfMemory.
void search_by_warps(Launcher& launcher, const AnyTree& tree, const PlaceList& list,
                     const NeighbourQuery& query);

inline constexpr Row most_packet_k = 32;

/// Starts a query for the k nearest, with one warp for 32 neighbouring places. It is much faster where places
/// are about as dense as points. Those that it cannot answer exactly are appended to `left_over`.
void search_by_packets(Launcher& launcher, const AnyTree& tree, const PlaceList& list,
                       const NeighbourQuery& query, std::uint32_t* left_over, unsigned* left_over_count);

}  // namespace nearglow
