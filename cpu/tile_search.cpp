#include "cpu/tile_search.h"

#include <algorithm>

namespace nearglow {
namespace {

/// Walks down a chunk's boxes, the most promising first, and offers each point that is no worse than `limit`.
/// `offer` may lower the limit.
template <class Number, int Dimensions, class KeyOf, class Offer>
struct Descent {
  const TileChunk& chunk;
  const KeyOf& key_of_point;
  const Candidate& limit;
  const Offer& offer;

  void visit_tile(Row tile) const {
    const Positions positions = chunk.positions();
    const auto* points =
        reinterpret_cast<const Vec<Number, Dimensions>*>(positions.axes[0]) + tile * tile_rows;
    const Row rows = std::min<Row>(tile_rows, positions.count - tile * tile_rows);
    std::array<Key, tile_rows> keys;
    for (Row i = 0; i < rows; ++i) {
      keys[i] = key_of_point(points[i]);
    }
    for (Row i = 0; i < rows; ++i) {
      if (keys[i] > limit.key || keys[i] == no_key) continue;
      if (const Candidate candidate{keys[i], chunk.row_at(tile * tile_rows + i)}; candidate <= limit)
        offer(candidate);
    }
  }

  /// Visits the boxes of `level` that lie in box `parent` of the level above.
  void visit(int level, Row parent) const {  // NOLINT(misc-no-recursion): as deep as there are levels.
    const auto all = chunk.boxes<Number, Dimensions>(level);
    const auto boxes =
        all.subspan(parent * tile_fanout, std::min<Row>(tile_fanout, all.size() - parent * tile_fanout));
    std::array<Key, tile_fanout> bounds;
    const auto end = std::transform(boxes.begin(), boxes.end(), bounds.begin(),
                                    [&](const auto& box) { return key_of_point.bound(box); });
    while (true) {
      const auto next = std::min_element(bounds.begin(), end);
      // A box whose bound equals the limit may hold a tie with a lower row.
      if (*next == no_key || *next > limit.key) return;
      *next = no_key;
      const Row child = parent * tile_fanout + (next - bounds.begin());
      level == 0 ? visit_tile(child) : visit(level - 1, child);
    }
  }
};

template <class Offer>
void descend(const TileChunk& chunk, const Ranking& ranking, const Candidate& limit, const Offer& offer) {
  with_types(
      chunk.positions(), ranking, [&]<class Points, class KeyOf>(const Points&, const KeyOf& key_of_point) {
        Descent<typename Points::Number, Points::axis_count, KeyOf, Offer>{chunk, key_of_point, limit, offer}
            .visit(chunk.levels() - 1, 0);
        return limit;
      });
}

}  // namespace

Candidate search_tiles(const TileChunk& chunk, const Ranking& ranking, Candidate best) {
  descend(chunk, ranking, best, [&](Candidate better) { best = better; });
  return best;
}

void collect_from_tiles(const TileChunk& chunk, const Ranking& ranking, Candidate limit, std::size_t most,
                        std::vector<Candidate>& found) {
  descend(chunk, ranking, limit, [&](Candidate candidate) {
    if (found.size() < most) found.push_back(candidate);
    if (found.size() == most) limit = {0, 0};  // Which ends the walk.
  });
}

}  // namespace nearglow
