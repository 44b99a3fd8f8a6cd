#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/bounds.h"
#include "core/pass.h"
#include "core/point_array.h"
#include "core/polygon.h"
#include "core/section.h"
#include "core/style.h"

namespace nearglow {

struct PointSetInfo {
  Row count = 0;
  int dimensions = 2;
  NumberType type = NumberType::float32;
  AccumulateMode mode = AccumulateMode::count;
  double indexed_share = 0;    ///< build_index's progress. Also 1 if it cannot go on (out of memory).
  std::uint64_t revision = 0;  ///< Changes whenever a position or a colour does.
  Stacking stacking;

  /// The size of the canvas that a drawing of these points fills.
  std::size_t canvas_bytes(const Drawing& drawing) const {
    if (drawing.form == Form::sprites) return count * sizeof(Sprite);
    return drawing.projection.pixels() * (drawing.form == Form::splats
                                              ? sizeof(Splat)
                                              : accumulator_bytes(mode) * planes_for(mode, stacking.layers));
  }
};

using Region = std::variant<Lasso, Section>;

using RowsToGather = std::variant<std::span<const Row>, RowRange>;

/// Points on an engine, which must outlive them. The functions may be called in any order, but one thread at
/// a time may use an engine and its points. A call that throws OutOfMemory changes nothing.
class PointSet {
 public:
  virtual ~PointSet() = default;

  virtual PointSetInfo info() const = 0;

  /// Picks, draws, or does both.
  virtual PassResult pass(const Pass& pass) = 0;

  /// Every candidate <= `limit`, in any order, or an arbitrary `most` of them if there are more. The searches
  /// in core/neighbours.h are built on it.
  virtual std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) = 0;

  /// A copy of these rows' positions, in host memory.
  virtual PointArray gather(const RowsToGather& rows) = 0;

  /// The rows in a region, whatever their style.
  virtual RowSet select(const Region& region) = 0;

  /// Replaces every point's colour and visibility. The style's arrays are in host memory, and are not kept.
  /// Only packed points go on reading them, until their next style.
  virtual void set_style(const Style& style) = 0;

  /// Builds the BVH incrementally, which speeds up passes and changes no result. Runs for about `seconds`,
  /// and makes some progress even with 0. Points outside `robust_bounds` are indexed less well.
  virtual void build_index(const Bounds& robust_bounds, double seconds) = 0;

  /// Frees the BVH, and builds none again until the points move. Packed points keep fewer pages in its
  /// place. False if there was nothing to free.
  virtual bool drop_index() = 0;

  /// Does `work`, whose passes and searches then do not wait for the disk, and take no more than a frame's
  /// time over points that are paged. A drawing then adds what it can. A search that cannot end stops the
  /// work, and the result is false. It has asked for what it lacks, so a later try gets further.
  virtual bool without_waiting(const std::function<void()>& work) {
    work();
    return true;
  }

  Candidate pick(const Metric& metric) { return pass({.pick = metric}).best; }

  /// The 3D pick: of the points that cover the cursor, those of the highest layer come first. `of_all` is the
  /// result of `metric` itself, if a pass has applied it.
  Candidate pick_by_layer(const ScreenMetric& metric, std::optional<Candidate> of_all = std::nullopt) {
    ScreenMetric layered = metric;
    for (layered.lowest_layer = info().stacking.layers - 1; layered.lowest_layer > 0;
         --layered.lowest_layer) {
      if (const Candidate best = pick(layered)) return best;
    }
    return of_all ? *of_all : pick(metric);
  }

  void draw(const Drawing& drawing) { pass({.draw = drawing}); }
  std::vector<Point> points_at(std::span<const Row> rows) {
    const PointArray gathered = gather(rows);
    std::vector<Point> points(rows.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      points[i] = point_at(gathered.positions(), i);
    }
    return points;
  }
  Point position_of(Row row) { return points_at({&row, 1}).front(); }
};

/// Points that are one array in an engine's memory.
class ArrayPoints : public PointSet {
 public:
  /// Indexing may reorder an array that the engine owns, so this is not always in row order.
  virtual Positions positions() const = 0;

  /// Repoints a borrowed, unindexed set at new positions in the same memory space. Rows keep their style, so
  /// the count may change only if they have none.
  virtual void rebind(const Positions& positions) = 0;

  /// Takes other positions in host memory, of any count, as Engine::load would. It drops the index and the
  /// style, and keeps the memory that drawing needs. Throws OutOfMemory.
  virtual void replace(const Positions& positions, std::span<const PackedColor> colors) = 0;
};

/// `positions` must be in host memory.
inline Bounds bounds_of(const Positions& positions) {
  Bounds bounds;
  with_type(positions, [&](const auto& points) {
    for (Row row = 0; row < points.count; ++row) {
      bounds.add(to_point(points[row]));
    }
  });
  return bounds;
}

}  // namespace nearglow
