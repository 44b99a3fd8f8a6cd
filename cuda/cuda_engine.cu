#include "cuda/cuda_engine.h"
#include "cuda/cuda_index.cuh"
#include "cuda/cuda_pages.cuh"
#include "cuda/cuda_points.cuh"
#include "cuda/device_positions.h"

namespace nearglow {
namespace {

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(const CudaTuning& tuning) : launcher_(device_, tuning) {}

  Backend backend() const override { return Backend::cuda; }
  std::string device_name() const override { return device_.name(); }
  std::uint64_t free_bytes() const override { return free_device_bytes(); }

  std::unique_ptr<ArrayPoints> load(const Positions& positions,
                                    std::span<const PackedColor> colors) override {
    if (positions.memory == Memory::device)
      return std::make_unique<CudaPoints>(launcher_, gatherer_, positions, nullptr, colors);

    DevicePositions uploaded = upload_positions(device_, positions);
    return std::make_unique<CudaPoints>(launcher_, gatherer_, uploaded.positions, std::move(uploaded.memory),
                                        colors);
  }

  std::unique_ptr<PointSet> load(std::shared_ptr<const PackedSet> packed) override {
    return std::make_unique<CudaPages>(launcher_, std::move(packed));
  }

  std::unique_ptr<NeighbourIndex> index(const Positions& positions, const RowSet* kept,
                                        const ProgressRange& progress) override {
    const DevicePositions source = positions.memory == Memory::device ? DevicePositions{positions}
                                                                      : upload_positions(device_, positions);
    return std::make_unique<CudaIndex>(launcher_, sorting_scratch_, source.positions, kept, progress);
  }

  std::unique_ptr<SceneArray> allocate(Row count, int dimensions) override {
    DevicePositions room = allocate_positions(count, dimensions, NumberType::float32);
    return std::make_unique<CudaPoints>(launcher_, gatherer_, room.positions, std::move(room.memory),
                                        std::span<const PackedColor>());
  }

  void wait_for_stream(void* stream) override { device_.wait_for_stream(static_cast<cudaStream_t>(stream)); }

  std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) override {
    return device_.share_with_opengl(gl_buffer);
  }

 private:
  Device device_;
  Launcher launcher_;
  Gatherer gatherer_{launcher_};
  GrowingDeviceArray sorting_scratch_;
};

}  // namespace

void set_gpu_budget(std::uint64_t bytes) {
  device_budget_bytes = bytes;
}

std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& tuning) {
  return std::make_unique<CudaEngine>(tuning);
}

}  // namespace nearglow
