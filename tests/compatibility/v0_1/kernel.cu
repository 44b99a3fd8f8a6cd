// Uses every public name in release 0.1's argmin.cuh. Never edit this file: see conftest.py.
#include <type_traits>

#include "argmin.cuh"

namespace argmin = nearglow::argmin;

static_assert(std::is_same_v<argmin::Entry, std::uint64_t>);
static_assert(argmin::warp_size == 32 && argmin::all_lanes == 0xFFFFFFFF && argmin::none == UINT64_MAX);
static_assert(argmin::make_entry(1, 2) == 0x100000002);
static_assert(argmin::key_in(0x100000002) == 1 && argmin::row_in(0x100000002) == 2);
static_assert(argmin::Slot{}.best == argmin::none && argmin::Slot{}.finished_blocks == 0);

__global__ void smallest(const std::uint32_t* keys, argmin::Slot* slot, argmin::Entry* results) {
  argmin::ThreadMin best;
  best.offer(keys[threadIdx.x], threadIdx.x);
  results[1] = argmin::warp_min(best.entry());
  results[2] = argmin::block_min(best.entry());
  __syncthreads();
  argmin::grid_min(argmin::trade(slot, best.entry()), slot, results);
}
