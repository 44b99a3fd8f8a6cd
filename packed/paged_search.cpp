// How PagedPoints searches: best first through the BVH of the pages.

#include <algorithm>
#include <queue>

#include "packed/paged_points.h"

namespace nearglow {

/// Yields the pages in the order of the least key that each could hold.
class PagedPoints::Frontier {
 public:
  Frontier(const PagedPoints& points, const Metric& metric) : points_(points), metric_(metric) {
    for (int level = 0; level < lod_levels; ++level) {
      if (const std::optional<std::uint32_t> root = points.set().root(level)) add(*root, 1, no_key - 1);
    }
  }

  /// The next page that could hold a key up to `limit`, which must not rise from call to call.
  std::optional<PageIndex> peek(Key limit) {
    while (!nodes_.empty() && nodes_.top().first <= limit) {
      const PackedSet::Node& node = points_.set().nodes()[nodes_.top().second];
      if (node.children == 0) return node.first_page;
      pop();
      add(node.first_child, node.children, limit);
    }
    return std::nullopt;
  }

  void pop() { nodes_.pop(); }

 private:
  void add(std::uint32_t first, std::uint32_t count, Key limit) {
    with_types<void>(points_.set().layout(), metric_,
                     [&]<class Points>(const Points&, const auto& key_of_point) {
                       for (std::uint32_t number = first; number < first + count; ++number) {
                         const PackedSet::Node& node = points_.set().nodes()[number];
                         if (node.children == 0 && points_.has_pickable_[node.first_page] == 0) continue;
                         const Key bound = key_of_point.bound(node.box<Points>());
                         if (bound != no_key && bound <= limit) nodes_.emplace(bound, number);
                       }
                     });
  }

  using Entry = std::pair<Key, std::uint32_t>;

  const PagedPoints& points_;
  const Metric& metric_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> nodes_;
};

void PagedPoints::wait_for(Frontier& frontier, Key limit) {
  // A search that needs more pages than memory holds could never end in a hurry.
  const PageIndex first = frontier.peek(limit).value();
  if (first != std::exchange(awaited_, first)) ++waits_;
  if (waits_ > set_->store().capacity() / 2) return;

  // The more often it has had to wait, the further it is likely to go.
  std::vector<PageIndex> pages;
  for (std::optional<PageIndex> page; pages.size() < 8 * waits_ && (page = frontier.peek(limit));
       frontier.pop()) {
    pages.push_back(*page);
  }
  std::ranges::reverse(pages);
  prefetch(pages, PageStore::Urgency::search);
  throw MustWait();
}

Candidate PagedPoints::find_best(const Metric& metric) {
  ++searches_;
  Frontier frontier(*this, metric);
  PageHit best;
  std::vector<PageIndex> batch;
  std::vector<PageHit> hits;
  bool has_learned = false;
  // The first batch nearly always settles it. A line of sight crosses more boxes than hold one place.
  for (std::size_t wanted = std::holds_alternative<ScreenMetric>(metric) ? 32 : 8;;
       wanted = std::min(2 * wanted, 1024UL)) {
    const std::size_t most = std::min(wanted, batch_pages());
    batch.clear();
    for (std::optional<PageIndex> page; batch.size() < most && (page = frontier.peek(best.candidate.key));
         frontier.pop()) {
      // The batch may yet rule it out.
      if (!holds(*page) && !batch.empty() && (wanted <= 32 || !is_in_memory(*page))) break;
      if (hurry_ && !holds(*page) && !is_in_memory(*page)) wait_for(frontier, best.candidate.key);
      batch.push_back(*page);
    }
    if (batch.empty()) break;
    if (has_learned && is_late()) throw MustWait();

    if (!holds_all()) page_in(batch);
    hits.assign(batch.size(), {});
    search(batch, metric, std::min(best.candidate.key, no_key - 1), hits.data());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (hits[i].candidate && hits[i].candidate < best.candidate) best = hits[i];
      has_pickable_[batch[i]] = hits[i].has_pickable ? 1 : 0;
      has_learned = has_learned || !hits[i].has_pickable;
    }
  }
  if (best.candidate) remember(best.candidate.row, best.position);
  return best.candidate;
}

std::vector<Candidate> PagedPoints::collect(const Metric& metric, Candidate limit, std::size_t most) {
  std::vector<Candidate> found;
  const auto offer = [&](Candidate candidate, const Point& position) {
    if (found.size() == most) return;
    found.push_back(candidate);
    remember(candidate.row, position);
  };
  Frontier frontier(*this, metric);
  for (std::optional<PageIndex> page; found.size() < most && (page = frontier.peek(limit.key));
       frontier.pop()) {
    if (hurry_ && !is_in_memory(*page)) wait_for(frontier, limit.key);
    if (scan_page(*page, metric, limit, offer)) continue;
    has_pickable_[*page] = 0;
    if (is_late()) throw MustWait();
  }
  return found;
}

bool PagedPoints::scan_page(PageIndex page, const Metric& metric, const Candidate& limit,
                            const std::function<void(Candidate, const Point&)>& offer) {
  const SharedPage bytes = set_->store().get(set_->pages()[page].stored);
  const auto view_of = [&](unsigned tile) { return TileView(*bytes, tile, set_->index().lattices.data()); };
  const unsigned tiles = set_->pages()[page].tiles;
  const bool is_masked = !style_.kept.empty() || is_layered(metric);
  const auto has_pickable = [&](unsigned tile) {
    return style_.kept.empty() || summary_of(page, tile, view_of(tile)).has_pickable;
  };

  with_types<void>(set_->layout(), metric, [&]<class Points>(const Points& layout, const auto& key_of_point) {
    std::vector<std::pair<Key, unsigned>> bounds;
    for (unsigned tile = 0; tile < tiles; ++tile) {
      const Key bound =
          key_of_point.bound(bytes->header(tile).box<typename Points::Number, Points::axis_count>());
      if (bound != no_key && bound <= limit.key) bounds.emplace_back(bound, tile);
    }
    std::ranges::make_heap(bounds, std::greater());
    // A tile whose bound equals the limit may hold a tie with a lower row.
    for (; !bounds.empty() && bounds.front().first <= limit.key; bounds.pop_back()) {
      std::ranges::pop_heap(bounds, std::greater());
      if (!has_pickable(bounds.back().second)) continue;
      const TileView tile = view_of(bounds.back().second);
      std::array<typename Points::Value, tile_rows> points;
      unpack_positions(tile, {0, tile.points()}, layout.dimensions, layout.type, points.data());
      for (unsigned i = 0; i < tile.points(); ++i) {
        const Key key = key_of_point(points[i]);
        if (key == no_key || key > limit.key) continue;
        const Candidate candidate{key, tile.row(i)};
        if (candidate <= limit && (!is_masked || key_of_point.admits(key, style_.flagged(candidate.row, 0))))
          offer(candidate, to_point(points[i]));
      }
    }
  });
  for (unsigned tile = 0; tile < tiles; ++tile) {
    if (has_pickable(tile)) return true;
  }
  return false;
}

}  // namespace nearglow
