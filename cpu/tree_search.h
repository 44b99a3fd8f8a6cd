#pragma once

#include <span>

#include "core/neighbour_tree.h"

/// Searches of a NeighbourTree on the calling thread, one place at a time, with SIMD across a node's
/// children.
namespace nearglow {

/// The places of `rows`, which are the low halves of those words.
struct PlaceRun {
  const AnyTree& tree;
  const Positions& places;
  std::span<const std::uint64_t> rows;
  const ProgressRange& progress;  ///< Only checked, since one place can take as long as a scan.
};

void search_places(const PlaceRun& run, const NeighbourQuery& query);

}  // namespace nearglow
