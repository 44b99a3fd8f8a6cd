#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "scenes/scene_points.h"

namespace nearglow {

/// One engine, in one of its set-ups.
struct EngineCase {
  std::string name;
  std::function<std::unique_ptr<Engine>()> make;
};

inline std::ostream& operator<<(std::ostream& out, const EngineCase& engine) {
  return out << engine.name;
}

/// The CPU and CUDA engines as the program makes them.
std::vector<EngineCase> default_engines();

/// Also each instruction set of this machine, each unrolled width, and grids and chunks of odd sizes.
std::vector<EngineCase> all_engines();

/// The default engines, and those with small chunks or blocks.
std::vector<EngineCase> chunked_engines();

/// Skips the current test for want of a GPU, or fails it if NEARGLOW_REQUIRE_GPU is set.
void do_without_gpu(const std::string& why);

/// A test that runs once for each engine that it is instantiated with.
class EngineTest : public testing::TestWithParam<EngineCase> {
 public:
  static std::string case_name(const testing::TestParamInfo<EngineCase>& info) { return info.param.name; }

 protected:
  void SetUp() override;
  void TearDown() override;

  std::unique_ptr<Engine> engine;
};

}  // namespace nearglow
