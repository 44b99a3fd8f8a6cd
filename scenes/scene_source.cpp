#include "scenes/scene_source.h"

#include "core/rank_calls.h"
#include "scenes/scene_points.h"

namespace nearglow {
namespace {

SharedSource make_scene_shard(Rank& rank, const std::string& name, Row count, std::uint32_t seed,
                              const std::vector<FlameTransform>& transforms,
                              const FlameRecipe::Weights& weights) {
  return std::make_shared<SceneSource>(
      SceneChoice{name, count, seed, std::make_shared<const FlameRecipe>("", transforms, weights)},
      rank.rows);
}

}  // namespace

SceneSource::SceneSource(const SceneChoice& chosen, Ranks* ranks)
    : SceneSource(chosen, RowRange{0, chosen.count}) {
  if (ranks == nullptr) return;
  info_.shards = make_shards<make_scene_shard>(
      std::make_shared<const Shares>(*ranks, even_starts(choice.count, ranks->count())), choice.name,
      choice.count, choice.seed, choice.flame->transforms(), choice.flame->weights());
}

SceneSource::SceneSource(SceneChoice chosen, RowRange rows)
    : choice(std::move(chosen)), first_row_(rows.first) {
  const auto describe = [&]<class Kind>(const Kind&) {
    info_ = {.name = choice.name,
             .format = "scene",
             .rows = rows.count,
             .motion = Kind::moves ? Motion::timed : Motion::none,
             .is_emissive = Kind::is_emissive};
    add_axis_columns(Kind::dimensions);
    if (!Kind::column.empty()) info_.columns.emplace_back(Kind::column);
  };
  std::visit(describe, choice.at(0));
}

std::unique_ptr<PointSet> SceneSource::load(Engine& engine, double seconds) const {
  return std::make_unique<ScenePoints>(engine, choice, seconds, RowRange{first_row_, info_.rows});
}

void SceneSource::update(PointSet& points, double seconds) const {
  static_cast<ScenePoints&>(points).set_scene(choice, seconds);
}

Extent SceneSource::extent(PointSet& points) const {
  Bounds bounds = choice.bounds();
  bounds.points = choice.count;
  Extent extent = measure_extent(points, bounds);
  // The points move, and the view should not depend on where they happen to be.
  extent.robust_bounds = bounds;
  extent.outline.clear();
  return extent;
}

ExtraColumn SceneSource::extra_column(PointSet& points, RowRange rows) const {
  auto& placed = static_cast<ScenePoints&>(points);
  const auto column_of = [&]<class Kind>(const Kind& kind) -> ExtraColumn {
    if constexpr (std::is_same_v<Kind, Primes>) {
      return [index = placed.primes(), start = first_row_](Row row, std::span<Cell> cells) {
        std::vector<std::uint64_t> primes(cells.size());
        index->read(start + row, primes);
        std::ranges::copy(primes, cells.begin());
      };
    } else if constexpr (std::is_same_v<Kind, Flame>) {
      return [first = rows.first, states = std::make_shared<const std::vector<FlameState>>(
                                      placed.array().flame_states(rows))](Row row, std::span<Cell> cells) {
        std::ranges::generate(
            cells, [&] { return Cell(std::uint64_t{Flame::transform_in(states->at(row++ - first)) + 1}); });
      };
    } else if constexpr (!Kind::column.empty()) {
      return [kind, start = first_row_](Row row, std::span<Cell> cells) {
        std::ranges::generate(cells, [&] { return Cell(kind.describe(start + row++)); });
      };
    } else {
      return nullptr;
    }
  };
  return std::visit(column_of, choice.at(0));
}

}  // namespace nearglow
