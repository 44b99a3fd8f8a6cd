// An argmin over a whole grid, in one launch. This file needs only the CUDA Toolkit: take it as it is.
//
//   __global__ void lightest(const float* weights, unsigned count, argmin::Slot* slot, argmin::Entry* result)
//   {
//     argmin::ThreadMin best;
//     for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
//       best.offer(__float_as_uint(weights[i]), i);  // The bits of floats from +0 up sort as the floats do.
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

/// A 32-bit key above a 32-bit row. One integer comparison then finds the smaller key and, of equal keys,
/// the lower row; and one atomic keeps the two together.
using Entry = std::uint64_t;

/// What an empty input gives. The key 0xFFFFFFFF is kept for items that must not win.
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

/// One thread's best so far. Offered rows in rising order, it settles ties by comparing keys alone.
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

/// Where a launch's blocks meet, in device memory. Copy a default Slot there once: each launch leaves it as
/// it found it. Launches that may overlap need a slot each.
struct Slot {
  Entry best = none;
  unsigned finished_blocks = 0;
};

/// Optional, before grid_min: offers an entry to the grid early, and returns the best that any thread has
/// offered so far, with which the caller may rule out work.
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
  // Taking a ticket releases this block's minimum, and acquires those of all that took one before.
  const unsigned ticket = finished_blocks.fetch_add(1, cuda::memory_order_acq_rel);
  if (ticket + 1 < gridDim.x) return;

  finished_blocks.store(0, cuda::memory_order_relaxed);
  cuda::atomic_ref<Entry, cuda::thread_scope_system>(*result).store(
      best.exchange(none, cuda::memory_order_relaxed), cuda::memory_order_relaxed);
}

}  // namespace nearglow::argmin
