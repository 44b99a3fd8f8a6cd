// The ways in which a warp keeps what it finds for one place. Each has a `limit` that is the same in every
// lane, and takes a leaf at a time, with one point in each lane.
#pragma once

#include "core/neighbour_tree.h"
#include "cuda/warp.cuh"

namespace nearglow {

/// The best `k` hits, for k up to 32: lane i holds the i-th best.
struct LaneHits {
  HitLimit limit;
  unsigned k;
  Hit own = Hit::none();

  template <class Place>
  __device__ void add(const Place& place, const typename Place::Leaf& leaf) {
    const Key key = place.rough(leaf, lane());
    if (!warp::any(key <= limit.fails_above)) return;
    const Hit offered = place.exact(leaf, lane());
    Hit worst = limit.hit;
    // Nearest first, so that few hits enter only to be pushed out again.
    for (Key waiting = key; (waiting = offered < worst ? waiting : no_key), warp::any(waiting != no_key);) {
      const unsigned source = warp::least(waiting) % warp::size;
      if (lane() == source) waiting = no_key;
      const Hit hit = warp::from_lane(offered, source);
      const Hit before = warp::from_lane(own, lane() - 1);
      if (hit < own) own = lane() > 0 && hit < before ? before : hit;
      if (const Hit last = warp::from_lane(own, k - 1); last < worst) worst = last;
    }
    limit = HitLimit(worst);
  }
};

/// nvcc accepts std::bit_floor in device code, but its result there is wrong.
__device__ inline Row highest_bit(Row bits) {
  return bits == 0 ? 0 : Row{1} << (63 - __clzll(static_cast<long long>(bits)));
}

/// How many meetings each step of a bitonic sort has.
__device__ inline Row bitonic_pairs(Row count) {
  return count < 2 ? 0 : highest_bit(count - 1);
}

/// One step of a bitonic sort of `count` hits, in which hit i meets hit `i ^ mask`, and `pair` numbers those
/// meetings. Every step sorts upwards, so the hits that a power of two would add need not exist.
__device__ inline void order_pair(HitArrays hits, Row count, Row mask, Row pair) {
  const Row below = highest_bit(mask) - 1;
  const Row low = (pair & ~below) << 1 | (pair & below);
  const Row high = low ^ mask;
  if (high >= count) return;
  const Hit first = Hit::at(hits.distances[low], static_cast<std::uint32_t>(hits.rows[low]));
  const Hit second = Hit::at(hits.distances[high], static_cast<std::uint32_t>(hits.rows[high]));
  if (!(second < first)) return;
  second.write(hits, low, no_row);
  first.write(hits, high, no_row);
}

/// Calls `step(mask)` for each step of that sort.
template <class Step>
NEARGLOW_PORTABLE void for_each_bitonic_step(Row count, const Step& step) {
  for (Row half = 1; half < count; half *= 2) {
    step(2 * half - 1);
    for (Row mask = half / 2; mask > 0; mask /= 2) {
      step(mask);
    }
  }
}

/// The best `k` hits, for any k. They are appended to memory, and sorted and cut back to k when it is full.
struct AppendedHits {
  HitLimit limit;
  Row k;
  HitArrays hits;
  Row capacity;  ///< At least k + 32, or else k, if no more hits are expected.
  Row size = 0;

  template <class Place>
  __device__ void add(const Place& place, const typename Place::Leaf& leaf) {
    if (!warp::any(place.rough(leaf, lane()) <= limit.fails_above)) return;
    const Hit hit = place.exact(leaf, lane());
    const unsigned passed = warp::ballot(hit < limit.hit);
    if (const Row slot = size + warp::rank_in(passed); hit < limit.hit && slot < capacity)
      hit.write(hits, slot, no_row);
    size = min(size + __popc(passed), capacity);
    if (capacity == k || size + warp::size <= capacity) return;
    sort();
    size = k;
    limit = HitLimit(Hit::at(hits.distances[k - 1], static_cast<std::uint32_t>(hits.rows[k - 1])));
    __syncwarp();
  }

  __device__ void sort() const {
    __syncwarp();
    for_each_bitonic_step(size, [&](Row mask) {
      for (Row pair = lane(); pair < bitonic_pairs(size); pair += warp::size) {
        order_pair(hits, size, mask, pair);
      }
      __syncwarp();
    });
  }
};

/// Only counts. Each lane has a part of the sum.
struct HitCounter {
  HitLimit limit;
  unsigned own = 0;

  template <class Place>
  __device__ void add(const Place& place, const typename Place::Leaf& leaf) {
    if (place.admits(leaf, lane(), limit)) ++own;
  }
};

}  // namespace nearglow
