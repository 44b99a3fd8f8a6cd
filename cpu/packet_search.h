#pragma once

#include "cpu/tree_search.h"

namespace nearglow {

inline constexpr Row most_simd_packet_k = 64;

/// Finds the k nearest on the calling thread, with SIMD across neighbouring places. It is much faster than
/// search_places() where places are about as dense as points, and gives that those it cannot answer exactly.
void search_packets(const PlaceRun& run, const NeighbourQuery& query);

}  // namespace nearglow
