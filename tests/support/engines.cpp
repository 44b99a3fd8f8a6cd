#include "tests/support/engines.h"

#include <hwy/targets.h>

#include <cstdlib>

#include "core/error.h"
#include "cpu/cpu_engine.h"
#include "cuda/cuda_engine.h"

namespace nearglow {
namespace {

EngineCase cuda_case(const std::string& name, const CudaTuning& tuning) {
  return {name, [tuning] { return make_cuda_engine(tuning); }};
}

}  // namespace

std::vector<EngineCase> default_engines() {
  return {{"Cpu", [] { return make_cpu_engine(); }}, cuda_case("Cuda", {})};
}

std::vector<EngineCase> all_engines() {
  std::vector<EngineCase> cases;
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    cases.push_back({std::string("Cpu") + hwy::TargetName(target), [target] {
                       hwy::SetSupportedTargetsForTest(target);
                       return make_cpu_engine();
                     }});
  }
  cases.push_back({"CpuSmallChunks", [] { return make_cpu_engine({.chunk_rows = 3 * 1024}); }});
  cases.push_back(cuda_case("Cuda", {}));
  for (const int width : CudaTuning::widths) {
    // With three blocks, small inputs already take several strides of the grid.
    cases.push_back(cuda_case("CudaWidth" + std::to_string(width), {.width = width, .most_blocks = 3}));
  }
  cases.push_back(cuda_case("CudaManyWarpSizedBlocks", {.block_threads = 32, .most_blocks = 100'000}));
  cases.push_back(cuda_case("CudaSmallChunks", {.chunk_rows = 4099}));
  cases.push_back(cuda_case("CudaBins", {.least_binned_rows_per_pixel = 0}));
  cases.push_back(cuda_case("CudaBinsInRounds",
                            {.most_blocks = 1, .least_binned_rows_per_pixel = 0, .most_bin_bytes = 90'000}));
  return cases;
}

std::vector<EngineCase> chunked_engines() {
  std::vector<EngineCase> cases = all_engines();
  std::erase_if(cases, [](const EngineCase& one) {
    return one.name.find("Small") == std::string::npos && one.name.find("Warp") == std::string::npos;
  });
  const std::vector<EngineCase> usual = default_engines();
  cases.insert(cases.begin(), usual.begin(), usual.end());
  return cases;
}

void do_without_gpu(const std::string& why) {
  const char* required = std::getenv("NEARGLOW_REQUIRE_GPU");
  if (required != nullptr && *required != '\0' && std::string_view(required) != "0") {
    FAIL() << "NEARGLOW_REQUIRE_GPU is set, but " << why;
  }
  GTEST_SKIP() << why;
}

void EngineTest::SetUp() {
  try {
    engine = GetParam().make();
  } catch (const Error& error) {
    do_without_gpu(error.what());
  }
}

void EngineTest::TearDown() {
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace nearglow
