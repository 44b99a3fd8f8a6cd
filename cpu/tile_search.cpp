#include <hwy/cache_control.h>

#include <algorithm>
#include <numeric>

#include "cpu/passes.h"
#include "cpu/tiles.h"

namespace nearglow {
namespace {

/// Traversal is bound by cache misses, and prefetching overlaps those of one step.
template <class Item>
void prefetch(std::span<const Item> items) {
  for (std::size_t byte = 0; byte < items.size_bytes(); byte += 64) {
    hwy::Prefetch(reinterpret_cast<const char*>(items.data()) + byte);
  }
}

/// Depth-first BVH traversal, nearest child first. Calls `offer` for each candidate <= `limit`, or with
/// `only_best` just for each tile's best. `offer` may lower the limit.
template <class Number, int Dimensions, class KeyOf, class Offer>
struct Traversal {
  const TileChunk& chunk;
  const Metric& metric;
  const KeyOf& key_of_point;  ///< The variant alternative that `metric` holds.
  const Candidate& limit;
  const Offer& offer;
  bool only_best;

  void visit_tile(Row tile) const {
    const Positions positions = chunk.positions();
    const auto* points =
        reinterpret_cast<const Vec<Number, Dimensions>*>(positions.axes[0]) + tile * tile_rows;
    const Row rows = std::min<Row>(tile_rows, positions.count - tile * tile_rows);
    prefetch(std::span(points, rows));
    std::array<Key, tile_rows> keys;
    const Key least = write_keys(positions.slice(tile * tile_rows, rows), metric, keys.data());
    if (least == no_key || least > limit.key) return;
    // If the tile has colours, its best point may not be admitted.
    const PackedColor* colors = chunk.colors();
    const Key worst = std::min(only_best && colors == nullptr ? least : limit.key, no_key - 1);
    for (Row i = 0; i < rows; ++i) {
      if (keys[i] > worst ||
          (colors != nullptr && !key_of_point.admits(keys[i], colors[tile * tile_rows + i])))
        continue;
      if (const Candidate candidate{keys[i], chunk.row_at(tile * tile_rows + i)}; candidate <= limit)
        offer(candidate);
    }
  }

  /// Visits the children of node `parent`, which are at `level`.
  void visit(int level, Row parent) const {  // NOLINT(misc-no-recursion): as deep as there are levels.
    const auto all = chunk.boxes<Number, Dimensions>(level);
    const auto boxes =
        all.subspan(parent * tile_fanout, std::min<Row>(tile_fanout, all.size() - parent * tile_fanout));
    prefetch(boxes);
    // Packed as `bound << 32 | child`, so that finding the smallest is branchless.
    std::array<std::uint64_t, tile_fanout> bounds;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      bounds[i] = std::uint64_t{key_of_point.bound(boxes[i])} << 32 | i;
    }
    while (true) {
      const std::uint64_t next = std::accumulate(bounds.begin(), bounds.begin() + boxes.size(), UINT64_MAX,
                                                 [](auto a, auto b) { return std::min(a, b); });
      // A box whose bound equals the limit may hold a tie with a lower row.
      if (next >> 32 == no_key || next >> 32 > limit.key) return;
      bounds[next % tile_fanout] = UINT64_MAX;
      const Row child = parent * tile_fanout + next % tile_fanout;
      level == 0 ? visit_tile(child) : visit(level - 1, child);
    }
  }
};

template <class Offer>
void traverse(const TileChunk& chunk, const Metric& metric, const Candidate& limit, bool only_best,
              const Offer& offer) {
  const auto visit_root = [&]<class Points, class KeyOf>(const Points&, const KeyOf& key_of_point) {
    using Typed = Traversal<typename Points::Number, Points::axis_count, KeyOf, Offer>;
    Typed{chunk, metric, key_of_point, limit, offer, only_best}.visit(chunk.levels() - 1, 0);
  };
  with_types<void>(chunk.positions(), metric, visit_root);
}

}  // namespace

Candidate search_tiles(const TileChunk& chunk, const Metric& metric, Candidate best) {
  traverse(chunk, metric, best, true, [&](Candidate better) { best = better; });
  return best;
}

void collect_from_tiles(const TileChunk& chunk, const Metric& metric, Candidate limit, std::size_t most,
                        std::vector<Candidate>& found) {
  traverse(chunk, metric, limit, false, [&](Candidate candidate) {
    if (found.size() < most) found.push_back(candidate);
    if (found.size() == most) limit = {0, 0};  // Ends the traversal.
  });
}

}  // namespace nearglow
