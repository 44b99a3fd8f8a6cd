#include "cpu/tree_search.h"

#include <algorithm>
#include <vector>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/tree_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// Only after foreach_target.h.
#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The rough keys of a node's or a leaf's children, taken in ascending order.
class RoughKeys {
 public:
  template <class Place, class Parent>
  HWY_INLINE RoughKeys(const Place& place, const Parent& parent) {
    for (unsigned child = 0; child < tree_width; ++child) {
      keys[child] = place.rough(parent, child);
    }
  }

  /// Gives no_key after the last. Keys differ in their low bits, and those taken wrap round to the top.
  HWY_INLINE Key take() {
    const hn::CappedTag<Key, tree_width> tag;
    auto least = hn::Set(tag, no_key);
    for (std::size_t child = 0; child < tree_width; child += hn::Lanes(tag)) {
      least = hn::Min(least, hn::Sub(hn::LoadU(tag, &keys[child]), hn::Set(tag, floor_)));
    }
    const Key key = hn::GetLane(hn::MinOfLanes(tag, least)) + floor_;
    if (key < floor_) return no_key;
    floor_ = key + 1;
    return key;
  }

  PerChild<Key> keys;

 private:
  Key floor_ = 0;
};

/// The exact distances of all children at once, for when rough keys tie, as they do among equal points and
/// from far away.
template <class Place, class Parent>
HWY_INLINE PerChild<double> exact_distances(const Place& place, const Parent& parent) {
  PerChild<double> distances;
  std::uint64_t awkward = 0;
  for (std::uint64_t child = 0; child < tree_width; ++child) {
    const auto step = place.exact_step(parent, static_cast<unsigned>(child));
    const double sum = sum_of_squares(step);
    double size = std::abs(step.x) + std::abs(step.y);
    if constexpr (step.length() == 3) size += std::abs(step.z);
    distances[child] = std::sqrt(sum);
    awkward |= std::uint64_t{!is_in_range(sum) && size != 0} << child;
  }
  for (; awkward != 0; awkward &= awkward - 1) {
    const auto child = static_cast<unsigned>(std::countr_zero(awkward));
    distances[child] = place.exact(parent, child).distance();
  }
  return distances;
}

/// The best `k` hits so far, for a small k: sorted by insertion.
struct SortedHits {
  static constexpr Row most = 64;

  Row k;
  HitLimit limit;
  Row size = 0;
  std::array<Hit, most> hits;

  HWY_INLINE void add(Hit hit) {
    size = std::min(size + 1, k);
    Row slot = size - 1;
    for (; slot > 0 && hit < hits[slot - 1]; --slot) {
      hits[slot] = hits[slot - 1];
    }
    hits[slot] = hit;
    if (size == k) limit = HitLimit(hits[k - 1]);
  }

  std::span<const Hit> sorted() const { return {hits.data(), size}; }
};

/// The same for any k. Hits are appended, and cut back to k whenever they have doubled.
struct AppendedHits {
  Row k;
  HitLimit limit;
  std::vector<Hit>& hits;

  HWY_INLINE void add(Hit hit) {
    hits.push_back(hit);
    if (hits.size() / 2 >= k) cut();
  }

  void cut() {
    std::nth_element(hits.begin(), hits.begin() + static_cast<std::ptrdiff_t>(k - 1), hits.end());
    hits.resize(k);
    limit = HitLimit(hits.back());
  }

  std::span<const Hit> sorted() {
    if (hits.size() > k) cut();
    std::sort(hits.begin(), hits.end());
    return hits;
  }
};

/// Depth-first traversal, nearest child first.
template <class Tree, class Hits>
struct NearestFirst {
  const Tree& tree;
  const PlaceIn<Tree>& place;
  Hits& found;

  HWY_INLINE void visit_leaf(const typename Tree::Leaf& leaf) const {
    RoughKeys children(place, leaf);
    Key key = children.take();
    // One key that is too close to the limit to tell is usual, and the second suggests many.
    for (int close = 0; key <= found.limit.fails_above; key = children.take()) {
      if (key >= found.limit.passes_below && ++close == 2) break;
      if (const Hit hit = place.exact(leaf, key % tree_width); hit < found.limit.hit) found.add(hit);
    }
    if (key > found.limit.fails_above) return;
    const PerChild<double> distances = exact_distances(place, leaf);
    for (unsigned child = 0; child < tree_width; ++child) {
      const Hit hit = Hit::at(distances[child], leaf.rows[child]);
      if (hit < found.limit.hit && children.keys[child] >= key) found.add(hit);
    }
  }

  // NOLINTBEGIN(misc-no-recursion): as deep as there are levels.
  void visit_child(int level, unsigned child) const {
    level == 0 ? visit_leaf(tree.leaf(child)) : visit(level - 1, child);
  }

  void visit(int level, unsigned index) const {
    const auto& node = tree.node(level, index);
    RoughKeys children(place, node);
    Key key = children.take();
    for (; key < found.limit.passes_below; key = children.take()) {
      visit_child(level, index * tree_width + key % tree_width);
    }
    if (key > found.limit.fails_above) return;
    // Rough keys cannot order the rest, or tell them from the limit.
    struct Bounded {
      Hit bound;
      unsigned child;
    };
    PerChild<Bounded> close;
    auto end = close.begin();
    const PerChild<double> distances = exact_distances(place, node);
    for (unsigned child = 0; child < tree_width; ++child) {
      *end = {Hit::at(distances[child], node.first_rows[child]), child};
      if (end->bound < found.limit.hit && children.keys[child] >= key) ++end;
    }
    for (; end != close.begin(); --end) {
      const auto next =
          std::min_element(close.begin(), end, [](auto& a, auto& b) { return a.bound < b.bound; });
      if (!(next->bound < found.limit.hit)) return;
      visit_child(level, index * tree_width + next->child);
      *next = end[-1];
    }
  }
  // NOLINTEND(misc-no-recursion)
};

/// A child that lies wholly within the limit is counted without a visit.
template <class Tree>
// NOLINTNEXTLINE(misc-no-recursion): as deep as there are levels.
Row count_under(const Tree& tree, const PlaceIn<Tree>& place, const HitLimit& limit, int level,
                unsigned index) {
  const auto& node = tree.node(level, index);
  RoughKeys children(place, node);
  Row count = 0;
  for (Key key = children.take(); key <= limit.fails_above; key = children.take()) {
    const unsigned child = index * tree_width + key % tree_width;
    if (key >= limit.passes_below && !(place.exact(node, key % tree_width) < limit.hit)) continue;
    if (place.admits_all(node, key % tree_width, limit)) {
      count += tree.points_under(level, child);
    } else if (level > 0) {
      count += count_under(tree, place, limit, level - 1, child);
    } else {
      unsigned surely = 0;
      unsigned perhaps = 0;
      for (const Key of_point : RoughKeys(place, tree.leaf(child)).keys) {
        surely += of_point < limit.passes_below ? 1 : 0;
        perhaps += of_point <= limit.fails_above ? 1 : 0;
      }
      for (unsigned point = 0; surely != perhaps && point < tree_width; ++point) {
        count += place.admits(tree.leaf(child), point, limit) ? 1 : 0;
      }
      if (surely == perhaps) count += surely;
    }
  }
  return count;
}

template <class Tree, class Hits>
HWY_INLINE void find_hits(const Tree& tree, const PlaceIn<Tree>& place, Hits& found, HitArrays out,
                          Row room) {
  if (place.is_finite()) NearestFirst<Tree, Hits>{tree, place, found}.visit(tree.levels - 1, 0);
  const std::span<const Hit> hits = found.sorted();
  for (Row i = 0; i < room; ++i) {
    (i < hits.size() ? hits[i] : Hit::none()).write(out, i, tree.rows);
  }
}

template <class Tree>
void search_typed(const Tree& tree, const PlaceRun& run, const NeighbourQuery& query) {
  std::vector<Hit> appended;
  for (std::size_t i = 0; i < run.rows.size(); ++i) {
    run.progress.check();
    // Places and answers are in the caller's order, which is random here.
    const Row ahead = run.rows[std::min(i + 4, run.rows.size() - 1)] & UINT32_MAX;
    hwy::Prefetch(run.places.axes[0] + ahead * run.places.stride_bytes);

    const Row row = run.rows[i] & UINT32_MAX;
    const PlaceIn<Tree> place(run.places, row);
    if (query.counts != nullptr) {
      query.counts[row] = place.is_finite() ? count_under(tree, place, query.limit, tree.levels - 1, 0) : 0;
      continue;
    }
    const auto [out, room] = query.room_of(row);
    if (room == 0) continue;
    hwy::Prefetch(out.distances);
    hwy::Prefetch(out.rows);
    if (room <= SortedHits::most) {
      SortedHits found{room, query.limit};
      find_hits(tree, place, found, out, room);
    } else {
      appended.clear();
      AppendedHits found{room, query.limit, appended};
      find_hits(tree, place, found, out, room);
    }
  }
}

void search(const PlaceRun& run, const NeighbourQuery& query) {
  std::visit([&](const auto& tree) { search_typed(tree, run, query); }, run.tree);
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow {

HWY_EXPORT(search);

void search_places(const PlaceRun& run, const NeighbourQuery& query) {
  HWY_DYNAMIC_DISPATCH(search)(run, query);
}

}  // namespace nearglow
#endif
