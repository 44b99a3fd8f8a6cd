#pragma once

#include "cpu/cpu_engine.h"
#include "cpu/passes.h"
#include "cpu/splatter.h"
#include "cpu/tiles.h"

namespace nearglow {

class CpuPoints final : public SceneArray {
 public:
  CpuPoints(const CpuTuning& tuning, const Positions& borrowed, std::span<const PackedColor> colors);
  CpuPoints(const CpuTuning& tuning, PointArray owned);

  PointSetInfo info() const override { return info_with(tiles_.sorted_share(positions_.count)); }
  PassResult pass(const Pass& pass) override;
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) override;
  PointArray gather(const RowsToGather& rows) override;
  RowSet select(const Region& region) override;
  void set_style(const Style& style) override;
  void build_index(const Bounds& robust_bounds, double seconds) override;
  bool drop_index() override { return tiles_.give_up(); }
  void replace(const Positions& positions, std::span<const PackedColor> colors) override;

  Candidate move(const Scene& wanted, const Pass& pass) override;
  void sieve(PrimeIndex& index) override;
  void store_colors(const Scene& scene) override;
  std::vector<FlameState> flame_states(RowRange rows) override;

 private:
  Candidate scan(const Metric& metric) const;
  /// The same for unsorted points, with the second smallest key.
  PassResult scan_for_two(const Metric& metric) const;
  /// The argmin over a range of unsorted rows.
  Candidate scan_rows(Row first, Row rows, const Metric& metric) const;
  void draw_still(const Drawing& drawing);

  /// Drops the BVH and the scene's stored colours, which are valid only for the current positions.
  void prepare_to_move();

  PointRange unsorted_run(Row first, Row rows) const;
  /// Partitions all points, sorted or not, into ranges of one thread task each.
  std::vector<PointRange> runs() const;

  PointArray owned_;
  Buffer<PackedColor> own_colors_;  ///< A scene's stored colours, or a style's.
  Buffer<FlameState> flame_states_;
  const PackedColor* colors_ = nullptr;
  CpuTiles tiles_;  // Destroyed before the arrays, which its sorting thread may still be reading.
  Splatter splatter_;
};

}  // namespace nearglow
