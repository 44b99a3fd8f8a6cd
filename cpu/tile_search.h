#pragma once

#include "cpu/tile_chunk.h"

namespace nearglow {

/// The better of `best` and the chunk's own best point.
Candidate search_tiles(const TileChunk& chunk, const Metric& metric, Candidate best);

/// Appends the chunk's candidates that are no worse than `limit`, until `found` has `most`.
void collect_from_tiles(const TileChunk& chunk, const Metric& metric, Candidate limit, std::size_t most,
                        std::vector<Candidate>& found);

}  // namespace nearglow
