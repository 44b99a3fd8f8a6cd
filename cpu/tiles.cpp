#include "cpu/tiles.h"

#include <tbb/task_arena.h>

#include "core/error.h"
#include "core/stopwatch.h"

namespace nearglow {

void CpuTiles::sort(const Positions& positions, const PackedColor* colors, const Bounds& robust_bounds,
                    double seconds) {
  const bool has_deadline = std::isfinite(seconds);
  const Stopwatch watch;
  while (sorted_rows_ < positions.count && !has_no_room_) {
    if (!next_.valid()) {
      const auto sort_chunk =
          [part = positions.slice(sorted_rows_, std::min(chunk_rows_, positions.count - sorted_rows_)),
           colors = colors != nullptr ? colors + sorted_rows_ : nullptr, first = sorted_rows_,
           morton = MortonEncoder(robust_bounds, positions.dimensions)] {
            return TileChunk(part, colors, first, morton);
          };
      // A background sort uses half of the threads, and leaves the rest for rendering.
      const int threads = std::max(1, tbb::this_task_arena::max_concurrency() / 2);
      next_ = has_deadline ? std::async(std::launch::async,
                                        [=] { return tbb::task_arena(threads).execute(sort_chunk); })
                           : std::async(std::launch::deferred, sort_chunk);
    }
    const std::chrono::duration<double> left(seconds - watch.seconds());
    if (has_deadline && next_.wait_for(left) != std::future_status::ready) return;
    try {
      sorted_rows_ += chunks_.emplace_back(next_.get()).positions().count;
    } catch (const OutOfMemory&) {
      has_no_room_ = true;
    }
  }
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

bool CpuTiles::give_up() {
  if (chunks_.empty() && !next_.valid()) return false;
  clear();
  has_no_room_ = true;
  return true;
}

}  // namespace nearglow
