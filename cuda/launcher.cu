#include "cuda/launcher.cuh"

#include <atomic>
#include <chrono>

#include "core/error.h"

namespace nearglow {
namespace {

__global__ void clear_slots(argmin::Slot* slots) {
  if (grid_thread() < 2) slots[grid_thread()] = {};
}

}  // namespace

argmin::Entry* Mailbox::expect() {
  std::atomic_ref(*entry_).store(empty, std::memory_order_release);
  return entry_.get();
}

argmin::Entry Mailbox::receive(cudaStream_t stream) const {
  using Clock = std::chrono::steady_clock;
  // A failed kernel never writes its result, so query the stream periodically. The query also flushes a
  // launch that a display driver has batched.
  constexpr std::chrono::microseconds patience(100);
  const std::atomic_ref box(*entry_);
  for (bool ended = false;;) {
    const Clock::time_point until = Clock::now() + patience;
    do {
      if (const argmin::Entry entry = box.load(std::memory_order_acquire); entry != empty) return entry;
    } while (Clock::now() < until);
    if (ended) throw Error("a kernel ended without giving its result");

    const cudaError_t status = cudaStreamQuery(stream);
    if (status != cudaErrorNotReady) check_cuda(status, "a kernel", __FILE__, __LINE__);
    ended = status == cudaSuccess;
  }
}

Launcher::Launcher(const Device& device, const CudaTuning& tuning) : device_(device), tuning_(tuning) {
  launch(clear_slots, 2, slots_.get());
  device_.finish();
}

void Launcher::start(const void* kernel, Row blocks, unsigned block_threads, void** arguments) {
  const auto grid = static_cast<unsigned>(std::clamp<Row>(blocks, 1, most_blocks(kernel, block_threads)));
  start(kernel, {grid, block_threads}, arguments);
}

void Launcher::start(const void* kernel, GridShape shape, void** arguments) {
  if (shape.shared_bytes > 0)
    NEARGLOW_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                        static_cast<int>(shape.shared_bytes)));
  NEARGLOW_CHECK(cudaLaunchKernel(kernel, shape.blocks, shape.block_threads, arguments, shape.shared_bytes,
                                  device_.stream()));
}

unsigned Launcher::most_blocks(const void* kernel, unsigned block_threads) {
  if (tuning_.most_blocks != 0) return tuning_.most_blocks;
  unsigned& blocks = most_blocks_[kernel];
  if (blocks == 0) {
    int each = 0;
    NEARGLOW_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block_threads, 0));
    // Several waves of short blocks balance the load better than one wave of long ones.
    constexpr int waves = 8;
    blocks = std::max(1, waves * each * device_.multiprocessors());
  }
  return blocks;
}

}  // namespace nearglow
