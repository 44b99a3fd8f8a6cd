#include "io/take_points.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/rank_calls.h"
#include "core/system.h"
#include "core/text.h"
#include "dataset/sharded_table.h"
#include "dataset/table_slice.h"
#include "io/axes.h"
#include "io/file_source.h"
#include "io/pack_positions.h"
#include "io/serialization.h"
#include "io/sets/joined_table.h"
#include "io/take_positions.h"
#include "io/text/table.h"

namespace nearglow {

template <class Archive>
void serialize(Archive& archive, PointsWanted& wanted) {
  auto& [budgets, by_line, known_colors, id_column] = wanted;
  transfer(archive, budgets, by_line, known_colors, id_column);
}

namespace {

/// Where a row without a position is, and why: `on line 7, where "x" is "n/a"`.
/// It gives the line if the table is text and `by_line` is set, and otherwise the row.
std::string describe_missing(const Table& table, bool by_line, std::span<const std::size_t> axes, Row row) {
  std::vector<double> numbers(axes.size());
  table.read_numbers(axes, row, numbers);
  const auto invalid =
      std::find_if(numbers.begin(), numbers.end(), [](double n) { return !std::isfinite(n); });
  const std::size_t column = axes[invalid - numbers.begin()];

  const std::vector<Cell> record = table.record(row, axes);
  const auto* text = std::get_if<std::string>(&record[column]);
  const bool is_empty =
      text != nullptr ? text->empty() : std::holds_alternative<std::monostate>(record[column]);
  const std::string value = is_empty          ? "empty"
                            : text != nullptr ? excerpt(*text)
                                              : fmt::format("{}", *invalid);
  const StoredRange stored = stored_range(table);
  const Table* file = &stored.whole;
  row += stored.rows.first;
  std::string of_file;
  if (const auto* set = dynamic_cast<const JoinedTable*>(file); set != nullptr && by_line) {
    const std::size_t part = set->part_of(row);
    row -= set->start_of(part);
    file = set->parts()[part].table.get();
    of_file = " of " + set->parts()[part].name;
  }
  const auto* lines = by_line ? dynamic_cast<const TextTable*>(file) : nullptr;
  const std::string place = (lines != nullptr ? fmt::format("on line {}", lines->index().line_of(row))
                                              : fmt::format("row {}", row)) +
                            of_file;
  return fmt::format("{}, where {} is {}", place, excerpt(table.names()[column]), value);
}

/// `invalid` describes the first such row. Throws if no row has a position.
std::string note_on_missing(const Table& table, bool by_line, std::span<const std::size_t> axes,
                            const std::string& invalid, Row points) {
  if (points == 0) {
    const std::string cause = describe_empty(table, axes);
    throw Error(fmt::format("no points: {} is {}{}",
                            cause.empty() ? "no row has a number on every axis. The first"
                                          : cause + ". The first row without a position",
                            invalid, by_line ? ". Choose other columns with --x and --y" : ""));
  }
  const Row missing = table.rows() - points;
  return missing == 1 ? "1 row has no position; it is " + invalid
                      : counted(missing, "row") + " have no position; the first is " + invalid;
}

/// Empty if the points should be an array. A large table is one that stays on disk for its size.
std::optional<PackingLimits> packing_for(const RowScan& scan, const std::optional<MemoryBudgets>& budgets,
                                         bool is_large, bool is_frame) {
  if (!budgets) return std::nullopt;
  const Table& table = scan.table();
  const std::span<const std::size_t> axes = scan.axes();
  const bool is_narrow = std::ranges::all_of(
      axes, [&](std::size_t axis) { return table.info(axis).storage == ColumnInfo::Storage::float32; });
  // Either engine sorts through a copy of the positions, and has a colour and a row for each.
  const std::uint64_t array_bytes = table.rows() * (2 * axes.size() * (is_narrow ? 4 : 8) + 12);
  // A frame leaves room for the next.
  const std::uint64_t host_bytes =
      (budgets->host_bytes - (table.is_on_disk() ? 0 : budgets->most_bytes_kept())) / (is_frame ? 2 : 1);
  // A frame is not on show for long enough to repay its sorting.
  const bool fits = (is_frame || !is_large) && array_bytes <= std::min(host_bytes, budgets->gpu_bytes);
  if (!on_any_rank(scan.rank(), !fits) || on_any_rank(scan.rank(), table.rows() == 0)) return std::nullopt;
  // A colouring, the sets of rows and the picture take the rest.
  const std::uint64_t for_rows = std::min(2 * table.rows(), host_bytes / 2);
  return PackingLimits{(host_bytes - for_rows) / 8 * 7, budgets->cache};
}

/// Fills in the points, their colours and their bounds. Gives the first row that has no position.
std::optional<Row> read_points(Dataset& dataset, RowScan& scan, const std::optional<MemoryBudgets>& budgets,
                               bool is_large, bool is_frame, const ProgressRange& progress) {
  if (dataset.axes.size() < 2 || dataset.axes.size() > 3)
    throw UsageError("positions need two or three columns");
  const Table& table = scan.table();
  ColorReader& colors = scan.colors();
  std::optional<Row> first_missing;
  const std::optional<PackingLimits> limits = packing_for(scan, budgets, is_large, is_frame);
  if (limits && budgets->only_measures) {
    TablePositions taken = measure_positions(scan, progress);
    dataset.bounds = taken.bounds;
    dataset.points = std::move(taken.points);
    first_missing = taken.first_without_position;
  } else if (limits) {
    PackedPositions taken = pack_positions(scan, dataset.identity, *limits, progress);
    dataset.bounds = taken.set->bounds();
    taken.set->read_single_rows_with([records = dataset.records()](Row row) {
      std::array<double, 3> numbers{};
      read_coordinates(*records.table, records.axes, row, std::span(numbers).first(records.axes.size()));
      return Point(numbers[0], numbers[1], numbers[2]);
    });
    dataset.packed = std::move(taken.set);
    dataset.color_columns = std::move(taken.color_columns);
    first_missing = taken.first_without_position;
  } else {
    if (colors.has_colors())
      dataset.colors = {table.rows(), "the colours of " + counted(table.rows(), "point")};
    const auto read_colors = [&](Row begin, Row end) {
      colors.read(begin, dataset.colors.span().subspan(begin, end - begin));
    };
    TablePositions taken = take_positions(scan, dataset.colors.span(), progress);
    while (!colors.settle(progress.part(1, 1)))
      in_parallel(table.rows(), table_batch_rows, progress.part(1, 1), read_colors);
    if (!colors.has_colors()) dataset.colors = {};
    dataset.bounds = taken.bounds;
    dataset.points = std::move(taken.points);
    dataset.color_columns = colors.columns();
    first_missing = taken.first_without_position;
  }
  return first_missing;
}

/// `first_missing` is as describe_missing gives it, or empty.
void describe_points(Dataset& dataset, const Table& table, const std::string& first_missing, bool by_line) {
  // Among the frames of a trajectory, one with no points is no fault.
  const bool is_empty_frame = dataset.frame && !by_line && dataset.bounds.points == 0;
  if (!first_missing.empty() && !is_empty_frame)
    dataset.notes.push_back(
        note_on_missing(table, by_line, dataset.axes, first_missing, dataset.bounds.points));
  dataset.crs = crs_of(table, dataset.axes);
  dataset.length_unit = length_unit_of(table, dataset.axes);
}

ColorReader color_reader_for(const Table& table, const std::vector<std::size_t>& axes,
                             const PointsWanted& wanted, Rank* rank) {
  if (!wanted.known_colors) return {table, axes, rank};
  return {table, axes, *wanted.known_colors, rank};
}

/// A rank's bounds, and the description of its first row with no position.
struct TakenShare {
  Bounds bounds;
  std::string first_missing;

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, bounds, first_missing);
  }
};

TakenShare take_share(Rank& rank, Shard<const Table> table, Shard<const Source> source,
                      const std::vector<std::size_t>& axes, PointsWanted wanted, const std::string& identity,
                      bool is_large, bool is_frame) {
  if (std::optional<MemoryBudgets>& budgets = wanted.budgets)
    budgets->host_bytes = std::min(budgets->host_bytes, free_host_bytes() / 10 * 8 / rank.on_machine);
  Dataset own{.table = table.get(), .axes = axes};
  if (!identity.empty()) own.identity = fmt::format("{}\nrank {} of {}", identity, rank.number, rank.count);
  ColorReader colors = color_reader_for(*own.table, axes, wanted, &rank);
  RowScan scan(*own.table, axes, colors, nullptr, "");
  scan.share_with(rank);
  const std::optional<Row> missing =
      read_points(own, scan, wanted.budgets, is_large, is_frame, rank.progress);
  TakenShare taken{own.bounds, missing ? describe_missing(*own.table, wanted.by_line, axes, *missing) : ""};
  source.keep(std::make_shared<FileSource>(std::move(own), Paths("")));
  return taken;
}

void take_on_ranks(Dataset& dataset, const ShardedTable& table, const PointsWanted& wanted,
                   const ProgressRange& progress) {
  dataset.shards = Sharded<const Source>(table.shares());
  std::string first_missing;
  for (const TakenShare& share :
       call_ranks<take_share>(progress, *table.shares(), table.shards(), dataset.shards, dataset.axes, wanted,
                              dataset.identity, table.is_on_disk(), dataset.frame.has_value())) {
    dataset.bounds.add(share.bounds);
    if (first_missing.empty()) first_missing = share.first_missing;
  }
  dataset.color_columns = dataset.shards.first().info().records.colors;
  describe_points(dataset, table, first_missing, wanted.by_line);
}

}  // namespace

void take_points(Dataset& dataset, const Table& table, const PointsWanted& wanted, Preview* preview,
                 const ProgressRange& progress) {
  std::optional<ParticleIdReader> ids;
  if (const ShardedTable* sharded = as_sharded(table)) {
    take_on_ranks(dataset, *sharded, wanted, progress);
  } else {
    ColorReader colors = color_reader_for(table, dataset.axes, wanted, nullptr);
    RowScan scan(table, dataset.axes, colors, preview, dataset.format);
    if (wanted.id_column) scan.also_read(ids.emplace(table, *wanted.id_column));
    const std::optional<Row> missing =
        read_points(dataset, scan, wanted.budgets, table.is_on_disk(), dataset.frame.has_value(), progress);
    describe_points(dataset, table,
                    missing ? describe_missing(table, wanted.by_line, dataset.axes, *missing) : "",
                    wanted.by_line);
  }
  if (!dataset.frame || dataset.frame->particles) return;
  dataset.frame->particles = std::make_shared<const ParticleIds>(
      ids ? ids->finish(progress.part(1, 1)) : ParticleIds(table, wanted.id_column, progress.part(1, 1)));
}

}  // namespace nearglow
