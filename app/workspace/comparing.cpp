#include "app/workspace/comparing.h"

#include <fmt/format.h>

#include "app/workspace/engines.h"
#include "core/rank_calls.h"
#include "core/search.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/distance_table.h"
#include "dataset/serialization.h"
#include "dataset/sharded_table.h"
#include "io/axes.h"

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
  dataset.bounds = bounds_of(dataset.points.positions());
}

/// Says what was measured, since a column that was left out or mistaken would otherwise pass unseen.
void note_comparison(Dataset& dataset, const Dataset& other) {
  for (std::string note : other.notes) {
    constexpr std::string_view flags = "--x, --y and --z";
    if (note.ends_with(flags)) note.replace(note.size() - flags.size(), flags.size(), "--distance-axes");
    dataset.notes.push_back(note);
  }
  const std::vector<std::string>& names = dataset.table->names();
  dataset.notes.push_back(fmt::format("the new columns {} and {} measure from ({}) to ({}) in {}",
                                      names.end()[-2], names.back(), listed(dataset.records().axis_names()),
                                      listed(other.records().axis_names()), other.name));
  const Bounds ours = dataset.bounds;
  const Bounds theirs = other.bounds;
  const Point gap = glm::max(glm::max(ours.min - theirs.max, theirs.min - ours.max), 0.0);
  if (distance_between(gap, Point(0.0)) >
      10 * (distance_between(ours.min, ours.max) + distance_between(theirs.min, theirs.max)))
    dataset.notes.emplace_back("the two files lie far apart: check their axes and coordinate systems");
}

/// `others` are the bytes of interleaved positions like `layout`.
std::shared_ptr<const Table> measure_shard(Rank& rank, Shard<const Table> table, Shard<const Source> source,
                                           const Positions& layout, const std::vector<std::byte>& others,
                                           std::optional<Backend> backend) {
  return with_distances(table.get(), source->info().positions.value(),
                        Positions::interleaved(others.data(), layout.count, layout.dimensions, layout.type),
                        Engines(backend).preferred(), rank.progress);
}

/// Every rank gets all of `others`. With no `backend`, each takes the best that it has.
std::shared_ptr<const Table> table_with_distances(const Dataset& dataset, const Positions& others,
                                                  std::optional<Backend> backend,
                                                  const ProgressRange& progress) {
  const ShardedTable* table = as_sharded(*dataset.table);
  if (table == nullptr)
    return with_distances(dataset.table, dataset.points.positions(), others, Engines(backend).preferred(),
                          progress);
  const std::vector bytes(others.axes[0], others.axes[0] + others.count * others.point_bytes());
  return table->wrapped_as(make_shards<measure_shard>(progress, table->shares(), table->shards(),
                                                      dataset.shards, others, bytes, backend));
}

}  // namespace

Dataset load_like(const std::string& path, LoadOptions options, const Records& like,
                  std::string_view like_name, std::string_view advice, Progress& progress) {
  options.likely_axes = like.axis_names();
  options.dataset.reset();
  options.frame.reset();
  options.files_are_frames = false;
  Dataset dataset = load_dataset(path, options, progress);
  const std::string name = dataset.name;
  for (std::string& note : dataset.notes) {
    note = fmt::format("{}: {}", name, note);
  }
  if (dataset.axes.size() != like.axes.size()) {
    throw Error(fmt::format("{}: its places are {}D, and the points of {} are {}D: ({}) against ({}){}", name,
                            dataset.axes.size(), like_name, like.axes.size(),
                            listed(dataset.records().axis_names()), listed(options.likely_axes), advice));
  }
  if (dataset.table->rows() > NeighbourIndex::most_rows)
    throw Error(fmt::format("{}: it has more than {}", name, counted(NeighbourIndex::most_rows, "row")));
  for (std::size_t axis = 0; axis < like.axes.size(); ++axis) {
    const std::optional<TimeType> from = dataset.table->info(dataset.axes[axis]).time;
    const std::optional<TimeType> to = like.table->info(like.axes[axis]).time;
    if (from && to && from->unit != to->unit) convert_times(dataset, axis, from->unit, to->unit);
  }
  return dataset;
}

SharedSource load_compared(const Paths& paths, LoadOptions options, Backend backend, bool may_fall_back,
                           Ranks* ranks, Progress& progress) {
  const std::string other_path = options.distance_to.value();
  if (paths.is_standard_input() && other_path == "-")
    throw UsageError("standard input cannot hold both files");
  LoadOptions reading = options;
  if (!options.distance_from.empty()) reading.axes = options.distance_from;
  Dataset dataset = load_shared(ranks, paths, reading, progress);
  if (const std::optional<FrameInfo> frame = std::exchange(dataset.frame, std::nullopt)) {
    options.frame = frame->number;
    dataset.notes.push_back(
        fmt::format("--distance-to measures frame {} alone, so the trajectory does not play", frame->number));
  }
  if ((dataset.shards ? dataset.shards.shares()->largest() : dataset.table->rows()) >
      NeighbourIndex::most_rows)
    throw Error(fmt::format("--distance-to takes at most {}", counted(NeighbourIndex::most_rows, "row")));
  reading.axes = options.distance_axes;
  const Dataset other = load_like(other_path, reading, dataset.records(), dataset.name,
                                  ". --distance-axes chooses its columns", progress);
  const auto measure_on = [&](Backend chosen) {
    const bool takes_best = chosen == Backend::cuda && may_fall_back;
    dataset.table =
        table_with_distances(dataset, other.points.positions(),
                             takes_best ? std::nullopt : std::optional(chosen), ProgressRange(progress));
  };
  try {
    measure_on(backend);
  } catch (const OutOfMemory& error) {
    if (backend == Backend::cpu || !may_fall_back) throw;
    dataset.notes.push_back(fmt::format("{}, so the CPU measures the distances", error.what()));
    measure_on(Backend::cpu);
  }
  note_comparison(dataset, other);

  // Kept for the copied command, whatever the axes become. A name with a comma goes by its number.
  const bool has_other_axes = !std::exchange(options.distance_from, {}).empty() && !options.axes.empty();
  for (const std::size_t column : dataset.axes) {
    const std::string& name = dataset.table->names()[column];
    options.distance_from.push_back(name.find(',') == std::string::npos ? name : std::to_string(column));
  }
  if (has_other_axes) {
    std::vector<std::string> notes = std::move(dataset.notes);
    dataset = with_axes(dataset, columns_named(*dataset.table, options.axes), progress);
    dataset.notes.insert(dataset.notes.begin(), notes.begin(), notes.end());
  }
  return std::make_shared<FileSource>(std::move(dataset), paths, options);
}

}  // namespace nearglow
