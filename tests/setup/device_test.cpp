// Which GPUs the engine accepts and takes, against a mock of the CUDA runtime.

#include "cuda/device.h"

#include <gmock/gmock.h>

#include <cstdio>

#include "core/error.h"
#include "cuda/cuda_engine.h"

namespace nearglow {
namespace {

int capability = 0;  ///< 75 stands for 7.5.
int current_gpu = 0;

TEST(OldGpu, IsRefusedByName) {
  capability = 70;
  EXPECT_THAT([] { const Device device; },
              testing::ThrowsMessage<Error>(testing::StrEq(
                  "the Card has compute capability 7.0, and nearglow needs 7.5 (Turing) or later")));
}

TEST(OldGpu, IsAcceptedFromTuringOn) {
  capability = 75;
  EXPECT_EQ(Device().name(), "Card");
}

TEST(SeveralGpus, GoToRanksInTurn) {
  capability = 90;
  for (const auto& [rank, gpu] : {std::pair(1, 1), {2, 2}, {3, 0}, {7, 1}}) {
    choose_gpu(rank);
    const Device device;
    EXPECT_EQ(current_gpu, gpu);
  }
}

template <class Value>
cudaError_t answer(Value* to, Value value) {
  *to = value;
  return cudaSuccess;
}

}  // namespace
}  // namespace nearglow

using nearglow::answer;
using nearglow::capability;
using nearglow::current_gpu;

// NOLINTBEGIN(readability-*): the names are CUDA's.
// clang-format off
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 3); }
cudaError_t cudaGetDevice(int* gpu) { return answer(gpu, current_gpu); }
cudaError_t cudaSetDevice(int gpu) { return answer(&current_gpu, gpu); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned) { return cudaSuccess; }
cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaHostAlloc(void**, size_t, unsigned) { return cudaErrorMemoryAllocation; }
cudaError_t cudaFreeHost(void*) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return ""; }
// clang-format on

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  std::snprintf(properties->name, sizeof properties->name, "Card");
  properties->major = capability / 10;
  properties->minor = capability % 10;
  return cudaSuccess;
}
// NOLINTEND(readability-*)
