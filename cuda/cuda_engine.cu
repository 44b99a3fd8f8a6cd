#include "core/text.h"
#include "cuda/cuda_engine.h"
#include "cuda/cuda_points.cuh"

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

    const std::size_t point_bytes = positions.point_bytes();
    auto memory = allocate_device_bytes(positions.count, point_bytes, counted(positions.count, "point"));
    // Upload in parts, so that strided positions never need a full interleaved copy on the host.
    constexpr Row part_rows = 1 << 22;
    for (Row first = 0; first < positions.count; first += part_rows) {
      const Positions part = positions.slice(first, std::min(part_rows, positions.count - first));
      const PointArray copy = part.is_interleaved() ? PointArray() : PointArray::copy_of(part);
      const std::byte* source = (part.is_interleaved() ? part : copy.positions()).axes[0];
      device_.copy(memory.get() + first * point_bytes, source, part.count * point_bytes);
    }
    return own(std::move(memory), positions.count, positions.dimensions, positions.type, colors);
  }

  std::unique_ptr<SceneArray> allocate(Row count, int dimensions) override {
    return own(allocate_device_bytes(count, dimensions * sizeof(float), counted(count, "point")), count,
               dimensions, NumberType::float32, {});
  }

  void wait_for_stream(void* stream) override { device_.wait_for_stream(static_cast<cudaStream_t>(stream)); }

  std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) override {
    return device_.share_with_opengl(gl_buffer);
  }

 private:
  std::unique_ptr<SceneArray> own(DeviceArray<std::byte> memory, Row count, int dimensions, NumberType type,
                                  std::span<const PackedColor> colors) {
    const Positions positions = Positions::interleaved(memory.get(), count, dimensions, type, Memory::device);
    return std::make_unique<CudaPoints>(launcher_, gatherer_, positions, std::move(memory), colors);
  }

  Device device_;
  Launcher launcher_;
  Gatherer gatherer_{launcher_};
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& tuning) {
  return std::make_unique<CudaEngine>(tuning);
}

}  // namespace nearglow
