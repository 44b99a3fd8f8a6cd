// One warp searches from a packet of 32 neighbouring places, one in each lane. core/packet.h has the method.
#include "cuda/best_words.cuh"
#include "cuda/frontier.cuh"
#include "cuda/tree_search.cuh"
#include "cuda/warp.cuh"

namespace nearglow {
namespace {

constexpr unsigned packet_warps = 8;  // The most that Launcher::launch_blocks puts in a block.
constexpr unsigned most_leaves = 128;
constexpr unsigned origin_mask = most_leaves * tree_width - 1;
constexpr unsigned most_steps = 4 * most_leaves;
constexpr int group_points = 4;
constexpr int queue_words = 16;

/// A candidate in shared memory, which every lane reads with one load.
struct alignas(16) Staged {
  float along[3];
  std::uint32_t origin;  ///< Its leaf's place in PacketMemory::leaves, and its own in the leaf.
};

template <int K>
struct PacketMemory {
  Staged staged[tree_width + group_points];
  unsigned leaves[most_leaves];
  union {
    struct {
      Frontier::Lines frontier;
      std::uint32_t queues[K < 8 ? 1 : queue_words][warp::size];
    };
    /// At the end, a column for each lane. The padding avoids bank conflicts when one is read across lanes.
    std::uint32_t words[K][warp::size + 1];
  };
};

template <class Tree, int K>
class Packet {
 public:
  static constexpr int dimensions = Tree::axis_count;
  using Value = Vec<typename Tree::Number, dimensions>;
  using Step = packet::Step<dimensions>;

  __device__ Packet(const Tree& tree, PacketMemory<K>& memory, const PlaceIn<Tree>& place,
                    const NeighbourQuery& query)
      : tree_(tree), memory_(memory), best_(static_cast<unsigned>(query.k)) {
    for (int axis = 0; axis < dimensions; ++axis) {
      anchor_[axis] = __shfl_sync(warp::all_lanes, static_cast<typename Tree::Number>(place.position[axis]),
                                  warp::size / 2);
      own_[axis] = static_cast<float>(place.position[axis] - anchor_[axis]);
    }
    const auto box = warp::bounds(Box<float, dimensions>{own_, own_});
    span_ = {box.min, box.max};
    margin_ = {packet::squared(own_), query.limit};
    threshold_ = margin_.threshold(BestWords<K>::none);
  }

  __device__ float threshold() const { return threshold_; }

  /// False if it gives up.
  __device__ bool traverse() {
    if (warp::any(!margin_.is_usable())) return false;
    Frontier frontier(memory_.frontier);
    float reach = warp_reach();
    frontier.push(tree_.levels - 1, 0, priority(tree_.levels - 1, 0), 0);
    for (unsigned steps = 0; steps < most_steps && leaves_ < most_leaves; ++steps) {
      Frontier::Entry next;
      if (!frontier.pop(packet::priority_of_gap(reach), next)) return flush(), true;
      if (!warp::any(is_wanted(next))) continue;
      const unsigned index = next.index * tree_width + next.child;
      if (next.level == 0) {
        visit_leaf(index, reach);
        reach = warp_reach();
      } else if (!frontier.push(next.level - 1, index, priority(next.level - 1, index),
                                packet::priority_of_gap(reach))) {
        break;
      }
    }
    return false;
  }

  /// Whether this lane's words are surely its k nearest points.
  __device__ bool is_certain() const {
    return best_.runner_up == BestWords<K>::none ||
           __uint_as_float(best_.runner_up & ~origin_mask) > threshold_;
  }

  /// Measures, orders and writes the hits of the lanes in `wanted`. K lanes take one place at a time, so that
  /// their stores coalesce.
  __device__ void write(const PlaceIn<Tree>& place, std::uint32_t row, unsigned wanted,
                        const NeighbourQuery& query) const {
    __syncwarp();
#pragma unroll
    for (int i = 0; i < K; ++i) {
      memory_.words[i][lane()] = best_.words[i];
    }
    __syncwarp();
    const auto rank = static_cast<int>(lane() % K + query.k) - K;  // Negative for the zeros in front.
#pragma unroll 2
    for (unsigned owner = lane() / K; owner < warp::size; owner += warp::size / K) {
      const std::uint32_t word = memory_.words[lane() % K][owner];
      PlaceIn<Tree> from = place;
      for (int axis = 0; axis < dimensions; ++axis) {
        from.position[axis] = __shfl_sync(warp::all_lanes, place.position[axis], owner);
      }
      const bool is_wanted = rank >= 0 && (wanted >> owner & 1) != 0;
      Hit hit = rank < 0 ? Hit{0, 0} : Hit::none();
      if (is_wanted && word != BestWords<K>::none) {
        hit = from.exact(tree_.leaf(memory_.leaves[(word & origin_mask) / tree_width]), word % tree_width);
        if (!(hit < query.limit.hit)) hit = Hit::none();
      }
      hit = sorted_in_groups(hit);
      const Row first = __shfl_sync(warp::all_lanes, row, owner) * query.k;
      if (is_wanted) hit.write(query.hits, first + rank, tree_.rows);
    }
    __syncwarp();
  }

 private:
  /// An odd-even transposition sort of each K lanes. They are nearly always sorted already.
  __device__ static Hit sorted_in_groups(Hit hit) {
    const unsigned rank = lane() % K;
    while (K > 1 && warp::any((warp::from_lane(hit, lane() + 1) < hit) & (rank + 1 < K))) {
      for (const unsigned parity : {0, 1}) {
        const bool is_first = rank % 2 == parity;
        const Hit other = warp::from_lane(hit, is_first ? lane() + 1 : lane() - 1);
        if (is_first ? rank + 1 < K && other < hit : rank > 0 && hit < other) hit = other;
      }
    }
    return hit;
  }

  __device__ float warp_reach() const {
    return __int_as_float(-warp::least(-__float_as_int(threshold_)));
  }

  /// Of this lane's child of a node.
  __device__ unsigned priority(int level, unsigned index) const {
    if (index * tree_width + lane() >= tree_.children_at(level)) return packet::never;
    return packet::priority_of(packet::span_of(tree_.node(level, index), lane(), anchor_), span_);
  }

  /// Whether a child could hold one of this lane's k nearest.
  __device__ bool is_wanted(Frontier::Entry entry) const {
    const auto child = packet::span_of(tree_.node(entry.level, entry.index), entry.child, anchor_);
    return child.squared_gap({own_, own_}) <= threshold_;
  }

  __device__ void visit_leaf(unsigned leaf, float reach) {
    const Step point(tree_.leaf(leaf).point(lane()) - anchor_);
    const bool is_near =
        leaf * tree_width + lane() < tree_.points && span_.squared_gap({point, point}) <= reach;
    const unsigned near = warp::ballot(is_near);
    if (near == 0) return;

    const unsigned count = __popc(near);
    if (is_near) {
      Staged staged{{}, leaves_ * tree_width + lane()};
      for (int axis = 0; axis < dimensions; ++axis) {
        staged.along[axis] = point[axis];
      }
      memory_.staged[warp::rank_in(near)] = staged;
    }
    if (lane() < group_points) memory_.staged[count + lane()] = {{NAN, NAN, NAN}, BestWords<K>::none};
    if (lane() == 0) memory_.leaves[leaves_] = leaf;
    ++leaves_;
    __syncwarp();
    for (unsigned first = 0; first < count; first += group_points) {
#pragma unroll
      for (int i = 0; i < group_points; ++i) {
        offer(memory_.staged[first + i]);
      }
      if (queues && warp::any(queued_ > queue_words - group_points)) flush();
    }
    if (!queues) flush();
    __syncwarp();
  }

  __device__ void offer(Staged candidate) {
    Step step;
    for (int axis = 0; axis < dimensions; ++axis) {
      step[axis] = candidate.along[axis] - own_[axis];
    }
    const float distance = packet::squared(step);
    const std::uint32_t word = (__float_as_uint(distance) & ~origin_mask) | candidate.origin;
    if constexpr (queues) {
      if (distance <= threshold_) memory_.queues[queued_++][lane()] = word;
    } else {
      best_.add(word);
    }
  }

  __device__ void flush() {
    if constexpr (queues) {
      std::uint32_t batch[queue_words];
#pragma unroll
      for (int i = 0; i < queue_words; ++i) {
        batch[i] = i < queued_ ? memory_.queues[i][lane()] : BestWords<K>::none;
      }
      best_.add(batch);
      queued_ = 0;
    }
    threshold_ = margin_.threshold(best_.words[K - 1] | origin_mask);
  }

  /// Nearly every point is wanted by some lane, but few are by any one. So long lists take their words from
  /// queues, when one is full.
  static constexpr bool queues = K >= 8;

  const Tree& tree_;
  PacketMemory<K>& memory_;
  Value anchor_;
  Step own_;
  packet::Span<dimensions> span_;
  packet::Margin margin_;
  float threshold_;
  BestWords<K> best_;
  int queued_ = 0;
  unsigned leaves_ = 0;
};

/// Long lists would take so many registers that too few warps ran to hide the latency of memory.
template <class Tree, int K>
__global__ void __launch_bounds__(packet_warps* warp::size, K < 16 ? 4 : 3)
    search_packets(const __grid_constant__ Tree tree, PlaceList list, NeighbourQuery query,
                   std::uint32_t* left_over, unsigned* left_over_count) {
  __shared__ PacketMemory<K> memory[packet_warps];
  for (unsigned first = grid_warp() * warp::size; first < list.count; first += grid_threads()) {
    const bool exists = first + lane() < list.count;
    const std::uint32_t row = list.row_at(min(first + lane(), list.count - 1));
    const PlaceIn<Tree> place(list.places, row);
    Packet<Tree, K> search(tree, memory[threadIdx.x / warp::size], place, query);
    const bool is_answered = search.traverse() && search.is_certain();
    if (exists && !is_answered) {
      left_over[atomicAdd(left_over_count, 1)] = row;
      query.hits.distances[row * query.k] = search.threshold();
    }
    search.write(place, row, warp::ballot(exists && is_answered), query);
  }
}

}  // namespace

void search_by_packets(Launcher& launcher, const AnyTree& any_tree, const PlaceList& list,
                       const NeighbourQuery& query, std::uint32_t* left_over, unsigned* left_over_count) {
  const auto search = [&]<class Tree>(const Tree& tree) {
    const auto kernel = query.k == 1    ? search_packets<Tree, 1>
                        : query.k <= 4  ? search_packets<Tree, 4>
                        : query.k <= 8  ? search_packets<Tree, 8>
                        : query.k <= 16 ? search_packets<Tree, 16>
                                        : search_packets<Tree, most_packet_k>;
    launcher.launch_blocks(kernel, divide_up(list.count, packet_warps * warp::size), tree, list, query,
                           left_over, left_over_count);
  };
  std::visit(search, any_tree);
}

}  // namespace nearglow
