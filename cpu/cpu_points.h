#pragma once

#include "core/point_array.h"
#include "cpu/cpu_engine.h"
#include "cpu/splat_rows.h"
#include "cpu/splatter.h"
#include "cpu/tiles.h"

namespace nearglow {

class CpuPoints final : public PointSet {
 public:
  CpuPoints(const CpuTuning& tuning, const Positions& borrowed, std::span<const PackedColor> colors);
  CpuPoints(const CpuTuning& tuning, PointArray owned);

  Positions positions() const override { return positions_; }
  Candidate scan(const Metric& metric) override;
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) override;
  std::vector<Point> gather(std::span<const Row> rows) override;
  PointArray snapshot() override;
  RowSet enclosed_by(const Lasso& lasso) override;
  void set_style(const Style& style) override;
  void draw(const Drawing& drawing) override;
  Candidate move(const Scene& wanted, const std::optional<Metric>& metric,
                 const std::optional<Drawing>& drawing) override;
  void sieve(PrimeIndex& index) override;
  std::vector<FlameState> states(Row first, Row count) override;
  void borrow(const Positions& positions) override { positions_ = positions; }
  void settle(const Scene& scene) override;
  double sort(const Bounds& robust_bounds, Pace pace) override;

 private:
  /// The best of some unsorted rows.
  Candidate scan_rows(Row first, Row rows, const Metric& metric) const;

  /// Forgets the tiles and the colours that were made from the last positions.
  void unsettle();

  Run unsorted_run(Row first, Row rows) const;
  /// Every point once, in runs that are worth a thread's while.
  std::vector<Run> runs() const;

  PointArray owned_;
  Buffer<PackedColor> own_colors_;  ///< A still scene's, or a styling's.
  Buffer<FlameState> flame_states_;
  std::optional<std::uint64_t> flame_step_;
  Positions positions_;
  const PackedColor* colors_ = nullptr;
  AccumulateMode color_mode_ = AccumulateMode::count;
  bool is_styled_ = false;
  bool is_filtered_ = false;
  CpuTiles tiles_;  // After the arrays, which its thread may still be reading.
  Splatter splatter_;
};

}  // namespace nearglow
