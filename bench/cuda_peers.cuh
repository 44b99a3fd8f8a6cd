// Baseline GPU argmins, each with its memory preallocated. All use the engine's key function, and all but
// Thrust return their result through pinned host memory (a Mailbox), as the engine does.
#pragma once

#define CCCL_IGNORE_DEPRECATED_API

#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "cuda/launcher.cuh"

namespace nearglow::bench {

constexpr unsigned read_width = 4;

static __global__ void read_words(const uint4* words, unsigned count, Reduction reduction) {
  Key mixed = 0;
  for (unsigned first = blockIdx.x * blockDim.x * read_width + threadIdx.x; first < count;
       first += grid_threads() * read_width) {
#pragma unroll
    for (unsigned i = 0; i < read_width; ++i) {
      const uint4 word = __ldg(words + min(first + i * blockDim.x, count - 1));
      mixed ^= word.x ^ word.y ^ word.z ^ word.w;
    }
  }
  // The result depends on every word, so that the compiler cannot remove any load.
  argmin::ThreadMin best;
  best.offer(mixed >> 1, 0);
  reduction.finish(best);
}

/// The GPU's memory-bandwidth baseline: reads every 16-byte word, then signals the host.
inline void read_on_device(Launcher& launcher, const void* memory, std::size_t bytes) {
  launcher.reduce(
      bytes / sizeof(uint4), launcher.tuning().chunk_rows, [&](Row first, Row words, Reduction reduction) {
        launcher.launch(read_words, (words + read_width - 1) / read_width,
                        static_cast<const uint4*>(memory) + first, static_cast<unsigned>(words), reduction);
      });
}

/// Aligns a 2D point to its full size, so that it is read with one vector load.
template <class Value>
struct alignas(Value::length() == 2 ? sizeof(Value) : alignof(Value)) Aligned {
  Value point;
};

template <class Value>
struct KeyOfAligned {
  Distance<typename Value::value_type> distance;
  __host__ __device__ Key operator()(Aligned<Value> item) const { return distance(item.point); }
};

/// The points' keys, computed as they are read.
template <class Value>
using KeyIterator = thrust::transform_iterator<KeyOfAligned<Value>, const Aligned<Value>*>;

template <class Keys>
class CubArgMin {
 public:
  CubArgMin(const Device& device, Keys keys, Row count) : device_(device), keys_(keys), count_(count) {
    start(nullptr);
    scratch_ = allocate_device<std::byte>(scratch_bytes_, "CUB's scratch");
  }

  Row operator()() {
    start(mailbox_.expect());
    return argmin::row_in(mailbox_.receive(device_.stream()));
  }

 private:
  void start(argmin::Entry* result) {
    // This overload of ArgMin is 1 to 2 microseconds faster than the other, and every toolkit has it.
    NEARGLOW_CHECK(cub::DeviceReduce::ArgMin(scratch_.get(), scratch_bytes_, keys_,
                                             reinterpret_cast<cub::KeyValuePair<int, Key>*>(result),
                                             static_cast<int>(count_), device_.stream()));
  }

  const Device& device_;
  Keys keys_;
  Row count_;
  std::size_t scratch_bytes_ = 0;
  DeviceArray<std::byte> scratch_;

  Mailbox mailbox_;
};

/// thrust::min_element, with a bump allocator over preallocated scratch memory.
template <class Keys>
class ThrustMinElement {
 public:
  ThrustMinElement(const Device& device, Keys keys, Row count)
      : device_(device), keys_(keys), count_(count) {}

  Row operator()() {
    BumpAllocator reuse{scratch_.get()};
    return thrust::min_element(thrust::cuda::par_nosync(reuse).on(device_.stream()), keys_, keys_ + count_) -
           keys_;
  }

 private:
  static constexpr std::ptrdiff_t scratch_bytes = 16 << 20;

  struct BumpAllocator {
    using value_type = char;
    char* next;
    std::ptrdiff_t left = scratch_bytes;

    char* allocate(std::ptrdiff_t bytes) {
      bytes = (bytes + 255) / 256 * 256;
      if ((left -= bytes) < 0) throw std::bad_alloc();
      return std::exchange(next, next + bytes);
    }
    void deallocate(char*, std::size_t) {}
  };

  const Device& device_;
  Keys keys_;
  Row count_;
  DeviceArray<char> scratch_ = allocate_device<char>(scratch_bytes, "Thrust's scratch");
};

/// The naive two-pass argmin: store each distance and take a global atomic minimum, then find its row.
struct TwoPassState {
  Key least = 0x7F800000;  // Infinity.
  unsigned row = UINT32_MAX;
};

/// CUDA has no atomic minimum for floats, so this is a compare-and-swap loop.
struct AtomicMinFloat {
  __device__ void operator()(Key* least, Key bits) const {
    Key seen = *static_cast<volatile Key*>(least);
    while (__uint_as_float(bits) < __uint_as_float(seen)) {
      seen = atomicCAS(least, seen, bits);
    }
  }
};

/// Non-negative floats order as their bits do, so atomicMin works, and the compiler aggregates it per warp.
struct AtomicMinBits {
  __device__ void operator()(Key* least, Key bits) const { atomicMin(least, bits); }
};

template <class Lower, class Keys>
__global__ void store_and_min(Keys keys, unsigned count, Key* distances, TwoPassState* state) {
  for (unsigned row = grid_thread(); row < count; row += grid_threads()) {
    const Key distance = keys[row];
    distances[row] = distance;
    Lower{}(&state->least, distance);
  }
}

static __global__ void find_min_row(const Key* distances, unsigned count, TwoPassState* state) {
  const Key least = state->least;
  for (unsigned row = grid_thread(); row < count; row += grid_threads()) {
    if (distances[row] == least) atomicMin(&state->row, row);
  }
}

static __global__ void publish_and_reset(TwoPassState* state, Row* result) {
  if (grid_thread() == 0) *result = std::exchange(*state, {}).row;
}

template <class Keys>
class TwoPasses {
 public:
  TwoPasses(Launcher& launcher, Keys keys, Row count)
      : launcher_(launcher), keys_(keys), count_(static_cast<unsigned>(count)) {
    const TwoPassState fresh;
    launcher.device().copy(state_.get(), &fresh, sizeof(fresh));
  }

  template <class Lower>
  Row run() {
    launcher_.launch(store_and_min<Lower, Keys>, count_, keys_, count_, distances_.get(), state_.get());
    launcher_.launch(find_min_row, count_, distances_.get(), count_, state_.get());
    launcher_.launch(publish_and_reset, 1, state_.get(), mailbox_.expect());
    return mailbox_.receive(launcher_.device().stream());
  }

 private:
  Launcher& launcher_;
  Keys keys_;
  unsigned count_;
  DeviceArray<Key> distances_ = allocate_device<Key>(count_, "the distances");
  DeviceArray<TwoPassState> state_ = allocate_device<TwoPassState>(1, "the minimum");
  Mailbox mailbox_;
};

}  // namespace nearglow::bench
