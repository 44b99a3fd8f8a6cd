#pragma once

#include <functional>

#include "cuda/device_canvas.h"
#include "cuda/passes.cuh"

namespace nearglow {

class CudaPoints final : public SceneArray {
 public:
  /// `owned` holds the positions, or is null if they are borrowed. `colors` is in host memory.
  CudaPoints(Launcher& launcher, Gatherer& gatherer, const Positions& positions, DeviceArray<std::byte> owned,
             std::span<const PackedColor> colors);

  PointSetInfo info() const override;
  PassResult pass(const Pass& pass) override;
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) override;
  PointArray gather(const RowsToGather& rows) override;
  RowSet select(const Region& region) override;
  void set_style(const Style& style) override;
  void build_index(const Bounds& robust_bounds, double seconds) override;
  bool drop_index() override;
  void replace(const Positions& positions, std::span<const PackedColor> colors) override;

  Candidate move(const Scene& scene, const Pass& pass) override;
  void sieve(PrimeIndex& primes) override;
  void store_colors(const Scene& scene) override;
  std::vector<FlameState> flame_states(RowRange rows) override;

 private:
  TileIndex index() const { return tiles_ ? tiles_->index() : TileIndex{}; }
  /// With the mask that this metric needs.
  TileIndex index_for(const Metric& metric) const;
  PassResult scan(const Metric& metric, bool wants_runner_up);

  /// Indexing sorts in place, which rules out borrowed points and flames, whose next step needs row order.
  bool can_index() const { return owned_ && !flame_states_ && !has_no_room_for_tiles_; }

  /// Drops the BVH and the scene's stored colours, which are valid only for the current positions.
  void prepare_to_move();

  /// Uploads the flame's tables, and sets it to resume from these points' current step.
  Flame prepared(Flame flame);

  /// Calls `draw` with a canvas in device memory.
  void on_device(const Drawing& drawing, AccumulateMode mode,
                 const std::function<void(const Drawing&)>& draw);

  Launcher& launcher_;
  Gatherer& gatherer_;
  DeviceArray<std::byte> owned_;
  DeviceArray<PackedColor> colors_;
  DeviceArray<FlameState> flame_states_;
  GrowingDeviceArray flame_tables_;
  std::optional<DeviceTiles> tiles_;
  bool has_no_room_for_tiles_ = false;
  DeviceAccumulators accumulators_{launcher_};
  DeviceCanvas canvas_{launcher_.device()};
};

}  // namespace nearglow
