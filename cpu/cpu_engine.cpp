#include "cpu/cpu_engine.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include "core/error.h"
#include "core/system.h"
#include "core/text.h"
#include "cpu/cpu_index.h"
#include "cpu/cpu_pages.h"
#include "cpu/cpu_points.h"

namespace nearglow {
namespace {

const Positions& on_host(const Positions& positions) {
  if (positions.memory != Memory::host) throw Error("the CPU engine cannot read points in GPU memory");
  return positions;
}

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(const CpuTuning& tuning) : tuning_(tuning) {}

  Backend backend() const override { return Backend::cpu; }

  std::string device_name() const override {
    return fmt::format("{}, {}", counted(tbb::this_task_arena::max_concurrency(), "thread"),
                       instruction_set_name());
  }

  std::uint64_t free_bytes() const override { return free_host_bytes(); }

  std::unique_ptr<ArrayPoints> load(const Positions& positions,
                                    std::span<const PackedColor> colors) override {
    return std::make_unique<CpuPoints>(tuning_, on_host(positions), colors);
  }

  std::unique_ptr<PointSet> load(std::shared_ptr<const PackedSet> packed) override {
    return std::make_unique<CpuPages>(std::move(packed));
  }

  std::unique_ptr<NeighbourIndex> index(const Positions& positions, const RowSet* kept,
                                        const ProgressRange& progress) override {
    return std::make_unique<CpuIndex>(on_host(positions), kept, progress);
  }

  std::unique_ptr<SceneArray> allocate(Row count, int dimensions) override {
    return std::make_unique<CpuPoints>(tuning_, PointArray(count, dimensions, NumberType::float32));
  }

  std::unique_ptr<SharedBuffer> share(unsigned /*gl_buffer*/) override { return nullptr; }

 private:
  CpuTuning tuning_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const CpuTuning& tuning) {
  return std::make_unique<CpuEngine>(tuning);
}

}  // namespace nearglow
