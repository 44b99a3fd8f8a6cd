#include "cpu/tiles.h"

#include <tbb/task_arena.h>

#include "core/error.h"

namespace nearglow {

double CpuTiles::sort(const Positions& positions, const PackedColor* colors, const Bounds& robust_bounds,
                      Pace pace) {
  while (sorted_rows_ < positions.count && !has_no_room_) {
    if (!next_.valid()) {
      const auto sort_chunk =
          [part = positions.slice(sorted_rows_, std::min(chunk_rows_, positions.count - sorted_rows_)),
           colors = colors != nullptr ? colors + sorted_rows_ : nullptr, first = sorted_rows_,
           morton = MortonEncoder(robust_bounds, positions.dimensions)] {
            return TileChunk(part, colors, first, morton);
          };
      // In the background it takes half of the threads, and leaves the rest to the frames.
      const int threads = std::max(1, tbb::this_task_arena::max_concurrency() / 2);
      next_ =
          pace == Pace::at_once
              ? std::async(std::launch::deferred, sort_chunk)
              : std::async(std::launch::async, [=] { return tbb::task_arena(threads).execute(sort_chunk); });
    }
    if (pace == Pace::in_background && next_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      return static_cast<double>(sorted_rows_) / static_cast<double>(positions.count);
    }
    try {
      sorted_rows_ += chunks_.emplace_back(next_.get()).positions().count;
    } catch (const OutOfMemory&) {
      has_no_room_ = true;
    }
  }
  return 1;
}

void CpuTiles::recolor(const PackedColor* colors) {
  try {
    if (next_.valid()) sorted_rows_ += chunks_.emplace_back(next_.get()).positions().count;
    for (TileChunk& chunk : chunks_) {
      chunk.recolor(colors);
    }
  } catch (const OutOfMemory&) {
    clear();
  }
}

void CpuTiles::clear() {
  next_ = {};  // Waits for a chunk that is under way.
  chunks_.clear();
  sorted_rows_ = 0;
  has_no_room_ = false;
}

}  // namespace nearglow
