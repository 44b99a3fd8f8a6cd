// A grid-wide argmin in one launch. This header needs only the CUDA Toolkit, so it can be copied as is.
//
//   __global__ void lightest(const float* weights, unsigned count, argmin::Slot* slot, argmin::Entry* result)
//   {
//     argmin::ThreadMin best;
//     for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
//       best.offer(__float_as_uint(weights[i]), i);  // Non-negative floats sort like their bit patterns.
//     }
//     argmin::grid_min(best.entry(), slot, result);
//   }
//
// Grids and blocks are one-dimensional, and a block is a whole number of warps.
#pragma once

#include <cstdint>
#include <cuda/atomic>

namespace nearglow::argmin {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned all_lanes = 0xFFFFFFFF;

/// `key << 32 | row`. One integer comparison finds the smaller key and breaks ties by the lower row, and one
/// atomic updates both together.
using Entry = std::uint64_t;

/// The result for an empty input. The key 0xFFFFFFFF is reserved for items that must not win.
inline constexpr Entry none = ~Entry{0};

__host__ __device__ constexpr Entry make_entry(std::uint32_t key, std::uint32_t row) {
  return Entry{key} << 32 | row;
}
__host__ __device__ constexpr std::uint32_t key_in(Entry entry) {
  return static_cast<std::uint32_t>(entry >> 32);
}
__host__ __device__ constexpr std::uint32_t row_in(Entry entry) {
  return static_cast<std::uint32_t>(entry);
}

/// One thread's running minimum. It compares only keys, so offer rows in ascending order to break ties.
class ThreadMin {
 public:
  __device__ void offer(std::uint32_t key, std::uint32_t row) {
    if (key < key_) {
      key_ = key;
      row_ = row;
    }
  }
  __device__ Entry entry() const { return make_entry(key_, row_); }

 private:
  std::uint32_t key_ = key_in(none);
  std::uint32_t row_ = row_in(none);
};

/// The smallest entry in the warp, valid in lane 0. All 32 lanes must call it.
__device__ inline Entry warp_min(Entry entry) {
  for (unsigned offset = warp_size / 2; offset > 0; offset /= 2) {
    entry = min(entry, __shfl_down_sync(all_lanes, entry, offset));
  }
  return entry;
}

/// The smallest entry in the block, valid in thread 0. All of its threads must call it, and must pass a
/// __syncthreads() before they call it again.
__device__ inline Entry block_min(Entry entry) {
  __shared__ Entry of_warp[warp_size];
  const unsigned warp = threadIdx.x / warp_size;
  const unsigned lane = threadIdx.x % warp_size;

  entry = warp_min(entry);
  if (lane == 0) of_warp[warp] = entry;
  __syncthreads();
  if (warp != 0) return none;
  return warp_min(lane < blockDim.x / warp_size ? of_warp[lane] : none);
}

/// Device memory through which a launch's blocks combine their results. Initialise it once with a default
/// Slot: each launch resets it. Launches that may overlap need a slot each.
struct Slot {
  Entry best = none;
  unsigned finished_blocks = 0;
};

/// Optional, before grid_min: publishes an entry early, and returns the grid's minimum so far, which the
/// caller can use to prune work.
__device__ inline Entry trade(Slot* slot, Entry entry) {
  cuda::atomic_ref<Entry, cuda::thread_scope_device> best(slot->best);
  return min(entry, best.fetch_min(entry, cuda::memory_order_relaxed));
}

/// Writes the smallest entry in the grid to `*result`, which may be in pinned host memory. Every thread must
/// call it, once. No block waits for another, so the grid may be larger than the GPU can run at once.
__device__ inline void grid_min(Entry entry, Slot* slot, Entry* result) {
  entry = block_min(entry);
  if (threadIdx.x != 0) return;

  cuda::atomic_ref<Entry, cuda::thread_scope_device> best(slot->best);
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> finished_blocks(slot->finished_blocks);
  best.fetch_min(entry, cuda::memory_order_relaxed);
  // The last block to finish writes the result. acq_rel makes every earlier block's minimum visible to it.
  const unsigned ticket = finished_blocks.fetch_add(1, cuda::memory_order_acq_rel);
  if (ticket + 1 < gridDim.x) return;

  finished_blocks.store(0, cuda::memory_order_relaxed);
  cuda::atomic_ref<Entry, cuda::thread_scope_system>(*result).store(
      best.exchange(none, cuda::memory_order_relaxed), cuda::memory_order_relaxed);
}

}  // namespace nearglow::argmin
