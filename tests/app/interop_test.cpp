// What crosses the bus in a frame. The linker sends CUDA's copies and launches through the counters here.
#include "tests/app/offscreen_frames.h"

namespace {

std::size_t copied_bytes = 0;
int launches = 0;

}  // namespace

#if NEARGLOW_HAS_CUDA
#include <cuda_runtime_api.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's --wrap names them.
extern "C" {
decltype(cudaMemcpy) __real_cudaMemcpy;
decltype(cudaMemcpyAsync) __real_cudaMemcpyAsync;
decltype(cudaLaunchKernel) __real_cudaLaunchKernel;

cudaError_t __wrap_cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  copied_bytes += bytes;
  return __real_cudaMemcpy(to, from, bytes, kind);
}

cudaError_t __wrap_cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  copied_bytes += bytes;
  return __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                    std::size_t shared_bytes, cudaStream_t stream) {
  ++launches;
  return __real_cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#endif

namespace nearglow {
namespace {

using Interop = OffscreenFrames;

TEST_P(Interop, IsInUseAndNoPositionButTheLitOnesCrossesTheBus) {
  if (gl_renderer().find("NVIDIA") == std::string::npos) return do_without_gpu("OpenGL is not on the GPU");
  for (const auto& [form, paused] : {std::pair(Form::sprites, false),
                                     {Form::splats, false},
                                     {Form::sprites, true},
                                     {Form::splats, true}}) {
    // The frames through the host show that the counters see a copy where there is one.
    for (const bool allow_interop : {true, false}) {
      ViewState& view = show(source_of(SceneChoice{"particles", 2'000'000}), {.form = form, .paused = paused},
                             {allow_interop, true});
      for (draw(); workspace->stats.is_refining();) {
        draw();
      }
      copied_bytes = 0;
      launches = 0;
      workspace->handle(CursorMoved{{200.5, 150.5}});
      view.zoom(1, {100, 100}, std::nullopt);
      draw(0.1);

      ASSERT_TRUE(hover());
      EXPECT_EQ(workspace->stats.uses_interop, allow_interop) << workspace->stats.why_no_interop;
      const std::size_t picture_bytes =
          form == Form::sprites ? 2'000'000 * sizeof(Sprite) : view.projection().pixels() * sizeof(Splat);
      // One more word says whether moving points are scattered enough for bins.
      const std::size_t sample_bytes = form == Form::splats && !paused ? sizeof(unsigned) : 0;
      EXPECT_EQ(copied_bytes, (allow_interop ? 0 : picture_bytes) + sample_bytes);
      // Kernels can also write to host memory, but only 16,384 positions a launch.
      EXPECT_TRUE(launches > 0 && launches < 10) << launches;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, Interop, testing::Values(default_engines().back()), EngineTest::case_name);

}  // namespace
}  // namespace nearglow
