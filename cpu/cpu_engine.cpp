#include "cpu/cpu_engine.h"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

#include "core/error.h"
#include "core/point_array.h"
#include "core/text.h"
#include "cpu/passes.h"
#include "cpu/vector_scan.h"

namespace nearglow {
namespace {

/// Fewer rows than this are not worth another thread.
constexpr Row task_rows = 1 << 15;

/// A pass with several steps takes this many rows through all of them, while they are in the nearest cache.
constexpr Row batch_rows = 1024;

/// Shares the rows among threads, in parts of at most `most_rows`. `visit(first, rows)` returns its best
/// candidate, counted from `first`.
template <class Visit>
Candidate reduce_in_parts(Row count, Row most_rows, const Visit& visit) {
  const auto visit_range = [&](const tbb::blocked_range<Row>& range, Candidate best) {
    for (Row first = range.begin(); first < range.end(); first += most_rows) {
      const Candidate found = visit(first, std::min(most_rows, range.end() - first));
      if (found) best = std::min(best, {found.key, first + found.row});
    }
    return best;
  };
  return tbb::parallel_reduce(tbb::blocked_range<Row>(0, count, task_rows), Candidate{}, visit_range,
                              [](Candidate a, Candidate b) { return std::min(a, b); });
}

class CpuPoints final : public PointSet {
 public:
  CpuPoints(const Positions& borrowed, std::span<const Paint> colors)
      : positions_(borrowed), colors_(colors) {}
  explicit CpuPoints(PointArray owned) : owned_(std::move(owned)), positions_(owned_.positions()) {}

  Positions positions() const override { return positions_; }

  Candidate scan(const Ranking& ranking) override {
    return reduce_in_parts(positions_.count, positions_.count, [&](Row first, Row rows) {
      return vector_scan(positions_.slice(first, rows), ranking);
    });
  }

  std::vector<Point> gather(std::span<const Row> rows) override {
    std::vector<Point> points(rows.size());
    std::transform(rows.begin(), rows.end(), points.begin(),
                   [&](Row row) { return point_at(positions_, row); });
    return points;
  }

  void draw(const Drawing& drawing) override {
    reduce_in_parts(positions_.count, positions_.count, [&](Row first, Row rows) {
      draw_batch(drawing, first, rows, colors_.empty() ? nullptr : &colors_[first]);
      return Candidate{};
    });
  }

  Candidate move(const Scene& scene, const Distance<float>& ranking,
                 const std::optional<Drawing>& drawing) override {
    return reduce_in_parts(positions_.count, batch_rows, [&](Row first, Row rows) {
      std::array<Paint, batch_rows> room;
      const std::span paints(room.data(), rows);
      place_rows(scene, first, &owned_.coordinates<float>()[first * positions_.dimensions], paints);
      if (drawing) draw_batch(*drawing, first, rows, paints.data());
      return vector_scan(positions_.slice(first, rows), ranking);
    });
  }

 private:
  void draw_batch(const Drawing& drawing, Row first, Row rows, const Paint* paints) const {
    project_rows(positions_.slice(first, rows), paints, drawing,
                 static_cast<Sprite*>(drawing.canvas.data) + first);
  }

  PointArray owned_;
  Positions positions_;
  std::span<const Paint> colors_;
};

class CpuEngine final : public Engine {
 public:
  Backend backend() const override { return Backend::cpu; }

  std::string device_name() const override {
    return fmt::format("{}, {}", counted(tbb::this_task_arena::max_concurrency(), "thread"),
                       instruction_set_name());
  }

  std::unique_ptr<PointSet> load(const Positions& positions, std::span<const Paint> colors) override {
    if (positions.memory != Memory::host) throw Error("the CPU engine cannot read points in GPU memory");
    return std::make_unique<CpuPoints>(positions, colors);
  }

  std::unique_ptr<PointSet> allocate(Row count, int dimensions) override {
    return std::make_unique<CpuPoints>(PointArray(count, dimensions, NumberType::float32));
  }

  std::unique_ptr<SharedBuffer> share(unsigned /*gl_buffer*/) override { return nullptr; }
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine() {
  return std::make_unique<CpuEngine>();
}

}  // namespace nearglow
