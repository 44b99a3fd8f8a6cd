#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "core/nearest.h"
#include "core/point_array.h"
#include "core/polygon.h"
#include "core/screen_metric.h"
#include "core/splat.h"
#include "core/sprite.h"
#include "core/style.h"
#include "scenes/prime_index.h"
#include "scenes/scene.h"

namespace nearglow {

/// The ways to give points their keys.
using Metric = std::variant<Distance<float>, Distance<double>, ScreenMetric>;

/// Memory that an engine draws into. Every engine can write to the host's.
struct Canvas {
  void* data = nullptr;
  Memory memory = Memory::host;
};

enum class Form {
  sprites,  ///< A Sprite for each point.
  splats    ///< A Splat for each pixel, the top row first.
};

struct Drawing {
  Projection projection;
  Canvas canvas;
  HeightColors height_colors;
  Form form = Form::sprites;
  /// For splats of still points. One that does not start at 0 adds to the last drawing, which must have been
  /// the same but for its portion and canvas, with no sorting in between.
  LodSlice lod;

  std::size_t canvas_bytes(Row count) const {
    return form == Form::sprites ? count * sizeof(Sprite) : projection.pixels() * sizeof(Splat);
  }
};

enum class Pace { in_background, at_once };

/// Points on an engine, which must outlive them. One thread at a time may use an engine and its points.
class PointSet {
 public:
  virtual ~PointSet() = default;

  /// After sort(), an engine's own copy may no longer be in the order of the rows.
  virtual Positions positions() const = 0;

  /// The smallest key, at its lowest row: exactly what plain_scan gives.
  virtual Candidate scan(const Metric& metric) = 0;

  /// Every candidate that is no worse than `limit`, in any order; or, if there are more, some `most` of them.
  virtual std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) = 0;

  /// Where these rows are now.
  virtual std::vector<Point> gather(std::span<const Row> rows) = 0;

  /// Where every row is now, in host memory and in the rows' order. Throws OutOfMemory.
  virtual PointArray snapshot() = 0;

  /// The rows that the lasso takes, whatever their styling. Throws OutOfMemory.
  virtual RowSet enclosed_by(const Lasso& lasso) = 0;

  /// Replaces every point's paint, for scan, collect and draw. The styling's arrays are in host memory, and
  /// are not kept. After a plain one, a scene has no colours until it is moved. Throws OutOfMemory, and then
  /// changes nothing.
  virtual void set_style(const Style& style) = 0;

  virtual void draw(const Drawing& drawing) = 0;

  /// One pass that moves every point to its place in `scene`, and perhaps ranks and draws it. The ranking is
  /// a Distance<float> in 2D and a ScreenMetric in 3D. Only for a set that Engine::allocate made. It undoes
  /// settle and sort. Rows keep their styling, but this pass ranks and draws them without it.
  virtual Candidate move(const Scene& scene, const std::optional<Metric>& metric,
                         const std::optional<Drawing>& drawing) = 0;

  /// What move() is for the primes, which it cannot place. It numbers the index's rows on the way.
  virtual void sieve(PrimeIndex& index) = 0;

  /// What consecutive rows remember, once a flame has moved them.
  virtual std::vector<FlameState> states(Row first, Row count) = 0;

  /// Borrowed points that are not sorted have moved here, in the same kind of memory. Rows keep their
  /// styling.
  virtual void borrow(const Positions& positions) = 0;

  /// Keeps the colours of a scene that has stopped, so that draw() can show it. It must come before sort().
  /// Throws OutOfMemory.
  virtual void settle(const Scene& scene) = 0;

  /// Sorts still points into tiles, which makes searching and drawing faster and changes no result. In the
  /// background it returns soon, and is called again until it gives 1: the share that is done. It also gives
  /// 1 if it cannot go on, as for want of memory.
  virtual double sort(const Bounds& robust_bounds, Pace pace) = 0;
};

/// An OpenGL buffer that an engine can write without a copy. OpenGL must leave it alone while it is mapped,
/// and must not resize or delete it while this object lives.
class SharedBuffer {
 public:
  virtual ~SharedBuffer() = default;
  virtual Canvas map() = 0;
  virtual void unmap() = 0;
};

enum class Backend { cpu, cuda };

/// Schedules the per-point functions of core/ on one kind of hardware.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual Backend backend() const = 0;

  /// The hardware, as in "NVIDIA H200" or "16 threads, AVX2".
  virtual std::string device_name() const = 0;

  virtual std::uint64_t free_bytes() const = 0;

  /// Borrows positions that lie in the engine's own kind of memory, and copies any others from the host.
  /// `colors` is empty, or has an own_color for each row, in host memory. Throws OutOfMemory.
  virtual std::unique_ptr<PointSet> load(const Positions& positions,
                                         std::span<const PackedColor> colors = {}) = 0;

  /// Makes room for a scene's points, which have no place until they are moved. Throws OutOfMemory.
  virtual std::unique_ptr<PointSet> allocate(Row count, int dimensions) = 0;

  /// Makes its later work wait for all that is on a CUDA stream of the caller's now.
  virtual void follow(void* /*stream*/) {}

  /// Shares a buffer of the current OpenGL context. Null if the engine works in host memory anyway; throws
  /// an Error that gives the reason if the driver refuses.
  virtual std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) = 0;
};

/// Calls `scan(typed positions, key function)` with the types that the two arguments hold.
template <class Scan>
Candidate with_types(const Positions& positions, const Metric& metric, const Scan& scan) {
  return with_type(positions, [&]<class Points>(const Points& points) {
    return std::visit(
        [&]<class KeyOf>(const KeyOf& key_of_point) -> Candidate {
          if constexpr (KeyOf::template supports<typename Points::Number, Points::axis_count>) {
            return scan(points, key_of_point);
          } else {
            throw std::logic_error("this ranking does not suit these positions");
          }
        },
        metric);
  });
}

}  // namespace nearglow
