#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>

#include "cuda/argmin.cuh"
#include "cuda/cuda_engine.h"
#include "cuda/memory.h"

namespace nearglow {

/// A 64-bit result that a kernel writes directly to pinned host memory. Polling it is faster than copying it
/// back or synchronising the stream.
class Mailbox {
 public:
  /// Marks the mailbox empty, and returns the address for a kernel to write to.
  argmin::Entry* expect();

  /// Spins until the result arrives. Throws if the work on `stream` fails or ends without one.
  argmin::Entry receive(cudaStream_t stream) const;

 private:
  /// A sentinel that no reduction produces: no_key only ever comes with argmin::none's row.
  static constexpr argmin::Entry empty = argmin::make_entry(no_key, 0);

  PinnedArray<argmin::Entry> entry_ = allocate_pinned<argmin::Entry>(1);
};

/// What a kernel needs to take part in an argmin.
struct Reduction {
  argmin::Slot* slot;
  argmin::Entry* result;

  /// Every thread of the grid must call it, once.
  __device__ void finish(const argmin::ThreadMin& best) const {
    argmin::grid_min(best.entry(), slot, result);
  }
};

struct GridShape {
  unsigned blocks;
  unsigned block_threads;
  unsigned shared_bytes = 0;  ///< Dynamic shared memory. Turing allows 64 KB.
};

/// Sizes grids, launches kernels and collects their reductions.
class Launcher {
 public:
  /// Throws if this build has no code for the device.
  Launcher(const Device& device, const CudaTuning& tuning);

  const Device& device() const { return device_; }
  const CudaTuning& tuning() const { return tuning_; }

  /// Launches a kernel with a grid-stride loop: `threads` threads, or fewer if that is far more than the GPU
  /// runs at once.
  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), Row threads, std::type_identity_t<Parameters>... arguments) {
    std::array<void*, sizeof...(Parameters)> addresses{&arguments...};
    start(reinterpret_cast<const void*>(kernel), divide_up(threads, tuning_.block_threads),
          tuning_.block_threads, addresses.data());
  }

  /// The same for a kernel in which whole blocks stride over the work. Such kernels use barriers, where
  /// smaller blocks stall less.
  template <class... Parameters>
  void launch_blocks(void (*kernel)(Parameters...), Row blocks,
                     std::type_identity_t<Parameters>... arguments) {
    std::array<void*, sizeof...(Parameters)> addresses{&arguments...};
    start(reinterpret_cast<const void*>(kernel), blocks, std::min(tuning_.block_threads, 256U),
          addresses.data());
  }

  /// For a kernel that needs one shape of grid, or more than 48 KB of shared memory.
  template <class... Parameters>
  void launch_grid(void (*kernel)(Parameters...), GridShape shape,
                   std::type_identity_t<Parameters>... arguments) {
    std::array<void*, sizeof...(Parameters)> addresses{&arguments...};
    start(reinterpret_cast<const void*>(kernel), shape, addresses.data());
  }

  /// The argmin of `count` rows, in chunks whose rows share their high 32 bits once `offset` is added to
  /// them. `launch_chunk(first, rows, reduction)` launches the kernel for one chunk.
  template <class Start>
  Candidate reduce(Row count, Row chunk_rows, const Start& launch_chunk, Row offset = 0) {
    const auto launch_one = [&](Row first, Row rows, Reduction winner, Reduction) {
      launch_chunk(first, rows, winner);
    };
    return reduce_two(count, chunk_rows, false, launch_one, offset).best;
  }

  /// The same with a second Reduction for the runner-up, which is null unless that is wanted.
  template <class Start>
  PassResult reduce_two(Row count, Row chunk_rows, bool wants_runner_up, const Start& launch_chunk,
                        Row offset = 0) {
    PassResult result{.runner_up = wants_runner_up ? no_key : 0};
    constexpr Row low_rows = Row{1} << 32;
    for (Row first = 0, rows = 0; first < count; first += rows) {
      rows = std::min({chunk_rows, count - first, low_rows - (offset + first) % low_rows});
      launch_chunk(first, rows, Reduction{slots_.get(), mailbox_.expect()},
                   wants_runner_up ? Reduction{slots_.get() + 1, second_mailbox_.expect()} : Reduction{});
      const argmin::Entry entry = mailbox_.receive(device_.stream());
      const Key key = argmin::key_in(entry);
      if (wants_runner_up)
        result.runner_up = std::min({result.runner_up, std::max(result.best.key, key),
                                     argmin::key_in(second_mailbox_.receive(device_.stream()))});
      if (key < result.best.key) result.best = {key, first + argmin::row_in(entry)};
    }
    return result;
  }

  /// Scratch device memory, valid until the next call.
  void* scratch(std::size_t bytes) { return scratch_.at_least(bytes, "a search's results"); }
  GrowingDeviceArray& scratch_array() { return scratch_; }

 private:
  void start(const void* kernel, Row blocks, unsigned block_threads, void** arguments);
  void start(const void* kernel, GridShape shape, void** arguments);
  unsigned most_blocks(const void* kernel, unsigned block_threads);

  const Device& device_;
  CudaTuning tuning_;
  DeviceArray<argmin::Slot> slots_ = allocate_device<argmin::Slot>(2, "the reduction");
  Mailbox mailbox_;
  Mailbox second_mailbox_;
  GrowingDeviceArray scratch_;
  std::unordered_map<const void*, unsigned> most_blocks_;
};

/// This thread's number in the grid, and how many threads the grid has.
__device__ inline unsigned grid_thread() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ inline unsigned grid_threads() {
  return gridDim.x * blockDim.x;
}

/// The same for warps, and this thread's lane.
__device__ inline unsigned grid_warp() {
  return grid_thread() / argmin::warp_size;
}
__device__ inline unsigned grid_warps() {
  return grid_threads() / argmin::warp_size;
}
__device__ inline unsigned lane() {
  return threadIdx.x % argmin::warp_size;
}

}  // namespace nearglow
