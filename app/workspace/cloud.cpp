#include "app/workspace/cloud.h"

#include "core/error.h"
#include "core/text.h"
#include "scenes/scene_points.h"

namespace nearglow {
Cloud::Cloud(Engine& engine, Source source, double seconds) : engine_(&engine), source_(std::move(source)) {
  if (const SceneChoice* choice = scene()) {
    points_ = std::make_unique<ScenePoints>(engine, *choice, seconds);
    return;
  }
  if (loan() != nullptr) {
    points_ = engine.load(loan()->positions);
    return;
  }
  try {
    points_ = engine.load(dataset()->points.positions(), dataset()->colors.span());
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(name() + ": " + error.what());
  }
}

void Cloud::place(double seconds) const {
  if (scene() != nullptr) static_cast<ScenePoints&>(*points_).set_scene(*scene(), seconds);
}

void Cloud::borrow(const Positions& positions) {
  std::get<Loan>(source_).positions = positions;
  static_cast<ArrayPoints&>(*points_).rebind(positions);
}

ExtraColumn Cloud::extra_column(Row first, Row count) const {
  if (loan() != nullptr) return loan()->extra;
  auto& placed = static_cast<ScenePoints&>(*points_);
  const auto column_of = [&]<class Kind>(const Kind& kind) -> ExtraColumn {
    if constexpr (std::is_same_v<Kind, Primes>) {
      return [index = placed.primes()](Row row, std::span<Cell> cells) {
        std::vector<std::uint64_t> primes(cells.size());
        index->read(row, primes);
        std::ranges::copy(primes, cells.begin());
      };
    } else if constexpr (std::is_same_v<Kind, Flame>) {
      return [first, states = std::make_shared<const std::vector<FlameState>>(
                         placed.array().flame_states({first, count}))](Row row, std::span<Cell> cells) {
        std::ranges::generate(
            cells, [&] { return Cell(std::uint64_t{Flame::transform_in(states->at(row++ - first)) + 1}); });
      };
    } else if constexpr (!Kind::column.empty()) {
      return [kind](Row row, std::span<Cell> cells) {
        std::ranges::generate(cells, [&] { return Cell(kind.describe(row++)); });
      };
    } else {
      return nullptr;
    }
  };
  return std::visit(column_of, scene()->at(0));
}

Cloud Cloud::on_best(Engines& engines, const Source& source, double seconds) {
  Engine& preferred = engines.preferred();
  try {
    return {preferred, source, seconds};
  } catch (const OutOfMemory& error) {
    // Other points are in host memory already. A scene that large would only crawl there.
    if (std::holds_alternative<SceneChoice>(source) || !engines.may_fall_back()) throw;
    Cloud cloud(engines.get(Backend::cpu), source, seconds);
    cloud.why_slower_ = error.what();
    return cloud;
  }
}

Extent Cloud::extent() const {
  if (dataset() != nullptr) return measure_extent(points(), dataset()->bounds);
  if (loan() != nullptr)
    return measure_extent(points(), loan()->positions.memory == Memory::host ? bounds_of(loan()->positions)
                                                                             : Bounds{.points = rows()});
  Bounds scene_bounds = scene()->bounds();
  scene_bounds.points = rows();
  Extent extent = measure_extent(points(), scene_bounds);
  // A scene's points move, and the view should not depend on where they happen to be.
  extent.robust_bounds = scene_bounds;
  extent.outline.clear();
  return extent;
}

std::string Cloud::name() const {
  if (scene() != nullptr) return scene()->name;
  if (loan() != nullptr) return printable(loan()->name);
  return dataset()->name == "-" ? "standard input" : printable(dataset()->name);
}

}  // namespace nearglow
