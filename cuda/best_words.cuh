#pragma once

#include <cstdint>
#include <utility>

namespace nearglow {

/// The `K` smallest words that one thread has seen, in ascending order, and the next smallest. All indices
/// are constants, so that the words stay in registers. K is a power of two.
template <int K>
struct BestWords {
  static constexpr std::uint32_t none = UINT32_MAX;

  std::uint32_t words[K];
  std::uint32_t runner_up = none;

  /// Keeps only `k`: zeros fill the front, so that the last word is always the k-th.
  __device__ explicit BestWords(unsigned k) {
#pragma unroll
    for (int i = 0; i < K; ++i) {
      words[i] = i + k < K ? 0 : none;
    }
  }

  __device__ void add(std::uint32_t word) {
#pragma unroll
    for (std::uint32_t& kept : words) {
      order(kept, word);
    }
    runner_up = min(runner_up, word);
  }

  /// For many words, sorting and merging takes far fewer comparisons than adding each.
  template <int Count>
  __device__ void add(std::uint32_t (&batch)[Count]) {
    sort<0, Count>(batch);
    // The smaller of each opposite pair are the K smallest, and they rise and then fall.
#pragma unroll
    for (int i = 0; i < Count && i <= K; ++i) {
      if (i < K) order(words[K - 1 - i], batch[i]);
      runner_up = min(runner_up, batch[i]);
    }
#pragma unroll
    for (int step = K / 2; step > 0; step /= 2) {
#pragma unroll
      for (int i = 0; i < K; ++i) {
        if ((i & step) == 0) order(words[i], words[i + step]);
      }
    }
  }

 private:
  __device__ static void order(std::uint32_t& low, std::uint32_t& high) {
    const std::uint32_t least = min(low, high);
    high = max(low, high);
    low = least;
  }

  /// Batcher's odd-even merge sort.
  template <int First, int Count>
  __device__ static void sort(std::uint32_t* items) {
    if constexpr (Count > 1) {
      sort<First, Count / 2>(items);
      sort<First + Count / 2, Count / 2>(items);
      merge<First, Count, 1>(items);
    }
  }

  template <int First, int Count, int Step>
  __device__ static void merge(std::uint32_t* items) {
    if constexpr (2 * Step >= Count) {
      order(items[First], items[First + Step]);
    } else {
      merge<First, Count, 2 * Step>(items);
      merge<First + Step, Count, 2 * Step>(items);
#pragma unroll
      for (int i = First + Step; i + Step < First + Count; i += 2 * Step) {
        order(items[i], items[i + Step]);
      }
    }
  }
};

}  // namespace nearglow
