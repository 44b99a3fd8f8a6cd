#pragma once

#include "core/box.h"
#include "core/hit.h"
#include "cuda/launcher.cuh"

/// Warp-wide operations. All 32 lanes must call them, and all get the result.
namespace nearglow::warp {

using argmin::all_lanes;
inline constexpr unsigned size = argmin::warp_size;

__device__ inline bool any(bool holds) {
  return __any_sync(all_lanes, holds) != 0;
}

__device__ inline unsigned ballot(bool holds) {
  return __ballot_sync(all_lanes, holds);
}

/// How many lanes before this one are in a ballot.
__device__ inline unsigned rank_in(unsigned lanes) {
  return __popc(lanes & ((1U << lane()) - 1));
}

template <class Value, class Combine>
__device__ Value reduce(Value value, const Combine& combine) {
  for (unsigned offset = size / 2; offset > 0; offset /= 2) {
    value = combine(value, __shfl_xor_sync(all_lanes, value, offset));
  }
  return value;
}

template <class Value>
__device__ Value least(Value value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_integral_v<Value> && sizeof(Value) == 4)
    return __reduce_min_sync(all_lanes, value);
  else
#endif
    return reduce(value, [](Value a, Value b) { return min(a, b); });
}

template <class Value>
__device__ Value sum(Value value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_integral_v<Value> && sizeof(Value) == 4)
    return __reduce_add_sync(all_lanes, value);
  else
#endif
    return reduce(value, [](Value a, Value b) { return a + b; });
}

template <class Number, int Dimensions>
__device__ Box<Number, Dimensions> bounds(Box<Number, Dimensions> box) {
  for (int axis = 0; axis < Dimensions; ++axis) {
    box.min[axis] = least(box.min[axis]);
    box.max[axis] = -least(-box.max[axis]);
  }
  box.points = sum(box.points);
  return box;
}

__device__ inline Hit from_lane(Hit hit, unsigned source) {
  return {__shfl_sync(all_lanes, hit.distance_bits, source), __shfl_sync(all_lanes, hit.row, source)};
}

/// The lane that holds the best hit.
__device__ inline unsigned best_lane(Hit hit) {
  bool is_best = true;
  for (const auto part : {static_cast<std::uint32_t>(hit.distance_bits >> 32),
                          static_cast<std::uint32_t>(hit.distance_bits), hit.row}) {
    const std::uint32_t best = least(is_best ? part : UINT32_MAX);
    is_best = is_best && part == best;
  }
  return __ffs(ballot(is_best)) - 1;
}

}  // namespace nearglow::warp
