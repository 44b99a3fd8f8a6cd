// A packet is 16 neighbouring places, one in each SIMD lane. core/packet.h has the method.
#include "cpu/packet_search.h"

#include "core/packet.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/packet_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// Only after foreach_target.h.
#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr unsigned packet_places = 16;
constexpr unsigned most_candidates = 2048;
constexpr unsigned origin_mask = most_candidates - 1;
constexpr unsigned most_steps = 512;
constexpr std::uint32_t no_word = UINT32_MAX;

template <class Item>
using PerLane = std::array<Item, packet_places>;

HWY_INLINE unsigned least_of(const PerChild<unsigned>& keys) {
  unsigned least = UINT32_MAX;
  for (const unsigned key : keys) {
    least = std::min(least, key);
  }
  return least;
}

/// A priority queue of the children of up to 32 opened nodes, each of which has a line. A key is a priority,
/// a line and a child.
struct OpenedNodes {
  PerChild<PerChild<unsigned>> lines;
  PerChild<unsigned> best;
  PerChild<int> levels;
  PerChild<unsigned> indices;
};

template <class Tree>
class Packet {
 public:
  static constexpr int dimensions = Tree::axis_count;
  using Value = Vec<typename Tree::Number, dimensions>;
  using Step = packet::Step<dimensions>;

  Packet(const Tree& tree, const NeighbourQuery& query) : tree_(tree), query_(query) {}

  /// `run` has up to 16 places.
  void search(const PlaceRun& run) {
    const bool is_usable = start(run);
    const auto repeats = [&](const auto& position) { return position == last_alone_; };
    const bool is_complete = is_usable && !std::ranges::all_of(positions_, repeats) && traverse();
    for (unsigned lane = 0; lane < run.rows.size(); ++lane) {
      const std::uint32_t runner_up = words_[query_.k][lane];
      const HitArrays out = query_.hits.from((run.rows[lane] & UINT32_MAX) * query_.k);
      if (is_complete &&
          (runner_up == no_word || std::bit_cast<float>(runner_up & ~origin_mask) > thresholds_[lane])) {
        write(lane, out);
      } else if (repeats(positions_[lane])) {
        std::copy_n(last_hits_.distances, query_.k, out.distances);
        std::copy_n(last_hits_.rows, query_.k, out.rows);
      } else {
        NeighbourQuery alone = query_;
        alone.limit = packet::narrowed(query_.limit, thresholds_[lane]);
        search_places({run.tree, run.places, run.rows.subspan(lane, 1), run.progress}, alone);
        last_alone_ = positions_[lane];
        last_hits_ = out;
      }
    }
  }

 private:
  /// False if the places do not suit a packet.
  bool start(const PlaceRun& run) {
    for (unsigned lane = 0; lane < packet_places; ++lane) {
      const Row row = run.rows[std::min<std::size_t>(lane, run.rows.size() - 1)] & UINT32_MAX;
      positions_[lane] = PlaceIn<Tree>::read(run.places, row);
    }
    anchor_ = Value(positions_[packet_places / 2]);
    span_ = {Step(INFINITY), Step(-INFINITY)};
    bool is_usable = true;
    for (unsigned lane = 0; lane < packet_places; ++lane) {
      const Step own(positions_[lane] - Vec<double, dimensions>(anchor_));
      for (int axis = 0; axis < dimensions; ++axis) {
        own_[axis][lane] = own[axis];
      }
      span_ = {glm::min(span_.min, own), glm::max(span_.max, own)};
      margins_[lane] = {packet::squared(own), query_.limit};
      is_usable = is_usable && margins_[lane].is_usable();
    }
    std::for_each_n(words_.begin(), query_.k + 1, [](auto& words) { words.fill(no_word); });
    update_thresholds();
    candidates_ = 0;
    opened_.best.fill(UINT32_MAX);
    return is_usable;
  }

  /// False if it gives up.
  bool traverse() {
    open(tree_.levels - 1, 0);
    for (unsigned steps = 0; steps < most_steps && candidates_ + tree_width <= most_candidates; ++steps) {
      const unsigned best = least_of(opened_.best);
      if (best >> 16 > packet::priority_of_gap(reach_)) return true;
      const unsigned line = best / tree_width % tree_width;
      for (unsigned& key : opened_.lines[line]) {
        key = key == best ? UINT32_MAX : key;
      }
      opened_.best[line] = least_of(opened_.lines[line]);

      const int level = opened_.levels[line];
      const unsigned index = opened_.indices[line];
      if (!is_wanted(packet::span_of(tree_.node(level, index), best % tree_width, anchor_))) continue;
      const unsigned child = index * tree_width + best % tree_width;
      if (level == 0) {
        visit_leaf(child);
      } else if (!open(level - 1, child)) {
        break;
      }
    }
    return false;
  }

  /// False if every line still has a child within reach.
  HWY_INLINE bool open(int level, unsigned index) {
    const auto is_free = [&](unsigned best) { return best >> 16 > packet::priority_of_gap(reach_); };
    const auto line =
        static_cast<unsigned>(std::ranges::find_if(opened_.best, is_free) - opened_.best.begin());
    if (line == tree_width) return false;
    const auto& node = tree_.node(level, index);
    const unsigned children = tree_.children_at(level) - index * tree_width;
    PerChild<unsigned> keys;
    for (unsigned child = 0; child < tree_width; ++child) {
      const unsigned priority = packet::priority_of(packet::span_of(node, child, anchor_), span_);
      keys[child] = (child < children ? priority : packet::never) << 16 | line * tree_width | child;
    }
    opened_.lines[line] = keys;
    opened_.best[line] = least_of(keys);
    opened_.levels[line] = level;
    opened_.indices[line] = index;
    return true;
  }

  HWY_INLINE Step own(unsigned lane) const {
    if constexpr (dimensions == 2) {
      return {own_[0][lane], own_[1][lane]};
    } else {
      return {own_[0][lane], own_[1][lane], own_[2][lane]};
    }
  }

  /// Whether a child could hold one of any lane's k nearest.
  HWY_INLINE bool is_wanted(const packet::Span<dimensions>& child) const {
    unsigned lanes = 0;
#pragma GCC unroll 1
    for (unsigned lane = 0; lane < packet_places; ++lane) {
      lanes += child.squared_gap({own(lane), own(lane)}) <= thresholds_[lane] ? 1 : 0;
    }
    return lanes > 0;
  }

  HWY_INLINE void visit_leaf(unsigned index) {
    const auto& leaf = tree_.leaf(index);
    const unsigned points = tree_.points - index * tree_width;
    std::array<PerChild<float>, dimensions> along;
    std::uint32_t near = 0;
    for (unsigned child = 0; child < tree_width; ++child) {
      const Step point(leaf.point(child) - anchor_);
      for (int axis = 0; axis < dimensions; ++axis) {
        along[axis][child] = point[axis];
      }
      near |= static_cast<unsigned>((span_.squared_gap({point, point}) <= reach_) & (child < points))
              << child;
    }
    for (; near != 0; near &= near - 1) {
      const auto child = static_cast<unsigned>(std::countr_zero(near));
      offer(along, child);
      slots_[candidates_++] = index * tree_width + child;
    }
    update_thresholds();
  }

  /// Every lane inserts a point into its sorted words.
  HWY_INLINE void offer(const std::array<PerChild<float>, dimensions>& along, unsigned child) {
    const hn::CappedTag<float, packet_places> floats;
    const hn::RebindToUnsigned<decltype(floats)> tag;
    const Row k = query_.k;
    for (std::size_t lane = 0; lane < packet_places; lane += hn::Lanes(tag)) {
      auto distance = hn::Zero(floats);
      for (int axis = 0; axis < dimensions; ++axis) {
        const auto step = hn::Sub(hn::Set(floats, along[axis][child]), hn::Load(floats, &own_[axis][lane]));
        distance = hn::Add(distance, hn::Mul(step, step));
      }
      // Skipping a short list would cost more in mispredicted branches than it saved.
      if (k > 8 && hn::AllTrue(floats, hn::Gt(distance, hn::Load(floats, &thresholds_[lane])))) continue;
      auto word =
          hn::Or(hn::And(hn::BitCast(tag, distance), hn::Set(tag, ~origin_mask)), hn::Set(tag, candidates_));
      for (Row i = 0; i <= k; ++i) {
        const auto kept = hn::Load(tag, &words_[i][lane]);
        hn::Store(hn::Min(kept, word), tag, &words_[i][lane]);
        word = hn::Max(kept, word);
      }
    }
  }

  HWY_INLINE void update_thresholds() {
    const PerLane<std::uint32_t> kth = words_[query_.k - 1];
    std::uint32_t reach = 0;
#pragma GCC unroll 1
    for (unsigned lane = 0; lane < packet_places; ++lane) {
      thresholds_[lane] = margins_[lane].threshold(kth[lane] | origin_mask);
      reach = std::max(reach, std::bit_cast<std::uint32_t>(thresholds_[lane]));
    }
    reach_ = std::bit_cast<float>(reach);
  }

  /// Measures a lane's words. They are nearly always in the order of their hits already.
  HWY_INLINE void write(unsigned lane, HitArrays out) const {
    std::array<Hit, most_simd_packet_k> hits;
    for (Row i = 0; i < query_.k; ++i) {
      Hit hit = Hit::none();
      if (words_[i][lane] != no_word) {
        const unsigned slot = slots_[words_[i][lane] & origin_mask];
        hit = tree_.leaf(slot / tree_width).hit(slot % tree_width, positions_[lane]);
        if (!(hit < query_.limit.hit)) hit = Hit::none();
      }
      Row place = i;
      for (; place > 0 && hit < hits[place - 1]; --place) {
        hits[place] = hits[place - 1];
      }
      hits[place] = hit;
    }
    for (Row i = 0; i < query_.k; ++i) {
      hits[i].write(out, i, tree_.rows);
    }
  }

  /// Each lane's k best words in ascending order, and then the next best.
  alignas(64) std::array<PerLane<std::uint32_t>, most_simd_packet_k + 1> words_;
  std::array<PerLane<float>, dimensions> own_;
  PerLane<float> thresholds_;
  PerLane<packet::Margin> margins_;
  PerLane<Vec<double, dimensions>> positions_;
  OpenedNodes opened_;
  std::array<unsigned, most_candidates> slots_;  ///< Where each origin is in the sorted points.
  const Tree& tree_;
  const NeighbourQuery& query_;
  Value anchor_;
  packet::Span<dimensions> span_;
  /// Equal places are sorted together and usually meet ties, so the last lone search is reused.
  Vec<double, dimensions> last_alone_{NAN};
  HitArrays last_hits_;
  float reach_ = 0;  ///< The largest threshold.
  unsigned candidates_ = 0;
};

template <class Tree>
void search_typed(const Tree& tree, const PlaceRun& run, const NeighbourQuery& query) {
  Packet<Tree> packet(tree, query);
  const auto places_from = [&](std::size_t first) {
    const auto rest = run.rows.subspan(std::min(first, run.rows.size()));
    return rest.first(std::min<std::size_t>(packet_places, rest.size()));
  };
  for (std::size_t first = 0; first < run.rows.size(); first += packet_places) {
    // Places and answers are in the caller's order, which is random here.
    for (const std::uint64_t next : places_from(first + packet_places)) {
      const Row row = next & UINT32_MAX;
      hwy::Prefetch(run.places.axes[0] + row * run.places.stride_bytes);
      hwy::Prefetch(query.hits.distances + row * query.k);
      hwy::Prefetch(query.hits.rows + row * query.k);
    }
    packet.search({run.tree, run.places, places_from(first), run.progress});
  }
}

void search_all_packets(const PlaceRun& run, const NeighbourQuery& query) {
  std::visit([&](const auto& tree) { search_typed(tree, run, query); }, run.tree);
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow {

HWY_EXPORT(search_all_packets);

void search_packets(const PlaceRun& run, const NeighbourQuery& query) {
  HWY_DYNAMIC_DISPATCH(search_all_packets)(run, query);
}

}  // namespace nearglow
#endif
