#include "cuda/cuda_engine.h"

#include "core/point_array.h"
#include "core/text.h"
#include "cuda/interop.h"
#include "cuda/passes.cuh"
#include "cuda/scan.cuh"

namespace nearglow {
namespace {

/// Pinned memory for fetching a few rows without a copy in either direction.
struct GatherRoom {
  static constexpr std::size_t capacity = 1 << 14;
  PinnedArray<Row> rows = allocate_pinned<Row>(capacity);
  PinnedArray<Point> points = allocate_pinned<Point>(capacity);
};

class CudaPoints final : public PointSet {
 public:
  CudaPoints(Launcher& launcher, GatherRoom& room, const Positions& positions, DeviceArray<std::byte> owned,
             std::span<const Paint> colors)
      : launcher_(launcher), room_(room), positions_(positions), owned_(std::move(owned)) {
    if (colors.empty()) return;
    colors_ = allocate_device<Paint>(colors.size(), "the colours of " + counted(colors.size(), "point"));
    launcher.device().copy(colors_.get(), colors.data(), colors.size_bytes());
  }

  Positions positions() const override { return positions_; }

  Candidate scan(const Ranking& ranking) override { return scan_on_device(launcher_, positions_, ranking); }

  std::vector<Point> gather(std::span<const Row> rows) override {
    std::vector<Point> points;
    points.reserve(rows.size());
    while (!rows.empty()) {
      const std::size_t count = std::min(rows.size(), GatherRoom::capacity);
      std::copy_n(rows.begin(), count, room_.rows.get());
      gather_on_device(launcher_, positions_, {room_.rows.get(), count}, room_.points.get());
      launcher_.device().finish();
      points.insert(points.end(), room_.points.get(), room_.points.get() + count);
      rows = rows.subspan(count);
    }
    return points;
  }

  void draw(const Drawing& drawing) override {
    draw_on_device(launcher_, positions_, colors_.get(), drawing, sprites_for(drawing.canvas));
    deliver(drawing.canvas);
  }

  Candidate move(const Scene& scene, const Distance<float>& ranking,
                 const std::optional<Drawing>& drawing) override {
    const Candidate best = move_on_device(
        launcher_, scene, reinterpret_cast<float*>(owned_.get()), positions_.count, ranking,
        drawing ? drawing->projection : Projection{}, drawing ? sprites_for(drawing->canvas) : nullptr);
    if (drawing) deliver(drawing->canvas);
    return best;
  }

 private:
  /// Where a kernel should draw: the canvas itself if it is on the device, and a stand-in if not.
  Sprite* sprites_for(const Canvas& canvas) {
    if (canvas.memory == Memory::device) return static_cast<Sprite*>(canvas.data);
    if (!stand_in_)
      stand_in_ = allocate_device<Sprite>(positions_.count, "drawing " + counted(positions_.count, "point"));
    return stand_in_.get();
  }

  void deliver(const Canvas& canvas) {
    if (canvas.memory == Memory::device) return;
    launcher_.device().copy(canvas.data, stand_in_.get(), positions_.count * sizeof(Sprite));
  }

  Launcher& launcher_;
  GatherRoom& room_;
  Positions positions_;
  DeviceArray<std::byte> owned_;
  DeviceArray<Paint> colors_;
  DeviceArray<Sprite> stand_in_;
};

class CudaEngine final : public Engine {
 public:
  explicit CudaEngine(const CudaTuning& tuning) : launcher_(device_, tuning) {}

  Backend backend() const override { return Backend::cuda; }
  std::string device_name() const override { return device_.name(); }

  std::unique_ptr<PointSet> load(const Positions& positions, std::span<const Paint> colors) override {
    if (positions.memory == Memory::device)
      return std::make_unique<CudaPoints>(launcher_, room_, positions, nullptr, colors);

    const std::size_t point_bytes = positions.point_bytes();
    auto memory = allocate_device_bytes(positions.count, point_bytes, counted(positions.count, "point"));
    // In parts, so that positions with gaps never need a whole second copy on the host.
    constexpr Row part_rows = 1 << 22;
    for (Row first = 0; first < positions.count; first += part_rows) {
      const Positions part = positions.slice(first, std::min(part_rows, positions.count - first));
      const PointArray copy = part.is_interleaved() ? PointArray() : PointArray::copy_of(part);
      const std::byte* source = (part.is_interleaved() ? part : copy.positions()).axes[0];
      device_.copy(memory.get() + first * point_bytes, source, part.count * point_bytes);
    }
    return own(std::move(memory), positions.count, positions.dimensions, positions.type, colors);
  }

  std::unique_ptr<PointSet> allocate(Row count, int dimensions) override {
    return own(allocate_device_bytes(count, dimensions * sizeof(float), counted(count, "point")), count,
               dimensions, NumberType::float32, {});
  }

  std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) override {
    return share_with_opengl(device_, gl_buffer);
  }

 private:
  std::unique_ptr<PointSet> own(DeviceArray<std::byte> memory, Row count, int dimensions, NumberType type,
                                std::span<const Paint> colors) {
    const Positions positions = Positions::interleaved(memory.get(), count, dimensions, type, Memory::device);
    return std::make_unique<CudaPoints>(launcher_, room_, positions, std::move(memory), colors);
  }

  Device device_;
  Launcher launcher_;
  GatherRoom room_;
};

}  // namespace

std::unique_ptr<Engine> make_cuda_engine(const CudaTuning& tuning) {
  return std::make_unique<CudaEngine>(tuning);
}

}  // namespace nearglow
