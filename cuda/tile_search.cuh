#pragma once

#include "cuda/tiles.cuh"

namespace nearglow {

/// The best of the sorted rows: what a whole scan of them gives, from the few tiles that can hold it.
Candidate search_tiles(Launcher& launcher, const Positions& positions, const TileIndex& index,
                       const Metric& metric);

/// As PointSet::collect, over sorted and unsorted rows alike.
std::vector<Candidate> collect_on_device(Launcher& launcher, const Positions& positions,
                                         const TileIndex& index, const Metric& metric, Candidate limit,
                                         std::size_t most);

}  // namespace nearglow
