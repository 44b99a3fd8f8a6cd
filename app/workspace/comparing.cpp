#include "app/workspace/comparing.h"

#include <fmt/core.h>

#include "app/workspace/engines.h"
#include "core/text.h"
#include "dataset/distance_table.h"

namespace nearglow {
namespace {

void convert_times(Dataset& dataset, std::size_t axis, const TimeUnit& from, const TimeUnit& to) {
  const Positions positions = dataset.points.positions();
  PointArray converted(positions.count, positions.dimensions, NumberType::float64);
  for (Row row = 0; row < positions.count; ++row) {
    Point point = point_at(positions, row);
    double& time = point[static_cast<int>(axis)];
    time = to.ticks_at(from.seconds_at(time));
    std::copy_n(&point.x, positions.dimensions, &converted.coordinates<double>()[row * positions.dimensions]);
  }
  dataset.points = std::move(converted);
}

}  // namespace

PointArray read_points_like(const std::string& path, const Records& like, std::string_view like_name,
                            Progress& progress, std::vector<std::string>& notes) {
  LoadOptions options;
  for (const std::size_t column : like.axes) {
    options.likely_axes.push_back(like.table->names()[column]);
  }
  Dataset dataset = load_dataset(path, options, progress);
  const std::string name = path == "-" ? "standard input" : printable(path);
  for (const std::string& note : dataset.notes) {
    notes.push_back(fmt::format("{}: {}", name, note));
  }
  if (dataset.axes.size() != like.axes.size()) {
    throw Error(fmt::format("{}: its places are {}D, and the points of {} are {}D", name, dataset.axes.size(),
                            like_name, like.axes.size()));
  }
  if (dataset.table->rows() > NeighbourIndex::most_rows)
    throw Error(fmt::format("{}: it has more than {}", name, counted(NeighbourIndex::most_rows, "row")));
  for (std::size_t axis = 0; axis < like.axes.size(); ++axis) {
    const std::optional<TimeType> from = dataset.table->info(dataset.axes[axis]).time;
    const std::optional<TimeType> to = like.table->info(like.axes[axis]).time;
    if (from && to && from->unit != to->unit) convert_times(dataset, axis, from->unit, to->unit);
  }
  return std::move(dataset.points);
}

void add_distances(Dataset& dataset, const std::string& path, Backend backend, bool may_fall_back,
                   Progress& progress) {
  if (path == "-" && dataset.name == "-") throw UsageError("standard input cannot hold both files");
  if (dataset.table->rows() > NeighbourIndex::most_rows)
    throw Error(fmt::format("--distance-to takes at most {}", counted(NeighbourIndex::most_rows, "row")));
  const PointArray others =
      read_points_like(path, dataset.records(), printable(dataset.name), progress, dataset.notes);
  const auto measure_on = [&](Backend chosen) {
    dataset.table = with_distances(dataset.table, dataset.points.positions(), others.positions(),
                                   Engines(chosen).preferred(), ProgressRange(progress));
  };
  try {
    measure_on(backend);
  } catch (const OutOfMemory& error) {
    if (backend == Backend::cpu || !may_fall_back) throw;
    dataset.notes.push_back(fmt::format("{}, so the CPU measures the distances", error.what()));
    measure_on(Backend::cpu);
  }
  const std::vector<std::string>& names = dataset.table->names();
  if (names.end()[-2] != "distance" || names.back() != "nearest_row")
    dataset.notes.push_back(fmt::format("--distance-to adds {} and {}", names.end()[-2], names.back()));
}

}  // namespace nearglow
