#pragma once

#include <functional>

#include "cuda/accumulators.cuh"
#include "cuda/gather.cuh"

namespace nearglow {

class CudaPoints final : public PointSet {
 public:
  /// `owned` holds the positions, or is null if they are borrowed. `colors` is in host memory.
  CudaPoints(Launcher& launcher, Gatherer& gatherer, const Positions& positions, DeviceArray<std::byte> owned,
             std::span<const PackedColor> colors);

  Positions positions() const override { return positions_; }
  Candidate scan(const Metric& metric) override;
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) override;
  std::vector<Point> gather(std::span<const Row> rows) override;
  PointArray snapshot() override;
  RowSet enclosed_by(const Lasso& lasso) override;
  void set_style(const Style& style) override;
  void draw(const Drawing& drawing) override;
  Candidate move(const Scene& scene, const std::optional<Metric>& metric,
                 const std::optional<Drawing>& drawing) override;
  void sieve(PrimeIndex& primes) override;
  std::vector<FlameState> states(Row first, Row count) override;
  void borrow(const Positions& positions) override { positions_ = positions; }
  void settle(const Scene& scene) override;
  double sort(const Bounds& robust_bounds, Pace pace) override;

 private:
  TileIndex index() const;

  /// Forgets the tiles and the colours that were made from the last positions.
  void unsettle();

  /// The flame with its tables in device memory, ready to take these points on.
  Flame prepared(Flame flame);

  /// Calls `draw` with a canvas in device memory. If the drawing's own is not, a stand-in is copied to it.
  void on_device(Drawing drawing, const std::function<void(const Drawing&)>& draw);

  Launcher& launcher_;
  Gatherer& gatherer_;
  Positions positions_;
  DeviceArray<std::byte> owned_;
  DeviceArray<PackedColor> colors_;
  DeviceArray<FlameState> flame_states_;
  std::optional<std::uint64_t> flame_step_;
  GrowingDeviceArray flame_tables_;
  AccumulateMode color_mode_ = AccumulateMode::count;
  bool is_styled_ = false;
  bool is_filtered_ = false;
  std::optional<DeviceTiles> tiles_;
  bool has_no_room_for_tiles_ = false;
  DeviceAccumulators accumulators_{launcher_};
  GrowingDeviceArray stand_in_;
};

}  // namespace nearglow
