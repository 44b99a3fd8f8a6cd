#pragma once

#include "cuda/launcher.cuh"

/// The second smallest key, found in the same pass as the argmin. If it is well behind the winner's, rounding
/// cannot have changed the answer, and no second pass is needed to prove that.
namespace nearglow {

/// One thread's minimum, and the smallest of its other keys.
struct ThreadBestTwo {
  argmin::ThreadMin best;
  Key second = no_key;

  __device__ void offer(Key key, std::uint32_t row) {
    second = min(second, max(key, argmin::key_in(best.entry())));
    best.offer(key, row);
  }
};

/// The argmin, and a second one over all that it beats.
struct TwoReductions {
  Reduction winner;
  Reduction runner_up;  ///< Null if it is not wanted.

  /// Every thread of the grid must call it, once.
  __device__ void finish(const ThreadBestTwo& own) const {
    if (runner_up.slot != nullptr) {
      argmin::grid_min(argmin::make_entry(best_beaten(own), argmin::row_in(argmin::none)), runner_up.slot,
                       runner_up.result);
      __syncthreads();
    }
    winner.finish(own.best);
  }

 private:
  /// The smallest key that this thread knows to have lost. Every entry but the winner loses somewhere: in its
  /// thread, in its block, or in the grid's slot.
  __device__ Key best_beaten(const ThreadBestTwo& own) const {
    __shared__ argmin::Entry of_block;
    const argmin::Entry entry = own.best.entry();
    Key beaten = own.second;
    if (const argmin::Entry best = argmin::block_min(entry); threadIdx.x == 0) {
      of_block = best;
      cuda::atomic_ref<argmin::Entry, cuda::thread_scope_device> of_grid(winner.slot->best);
      beaten = min(beaten, argmin::key_in(max(best, of_grid.fetch_min(best, cuda::memory_order_relaxed))));
    }
    __syncthreads();
    return entry == of_block ? beaten : min(beaten, argmin::key_in(entry));
  }
};

}  // namespace nearglow
