#include "io/take_points.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "io/axes.h"
#include "io/pack_positions.h"
#include "io/sets/joined_table.h"
#include "io/take_positions.h"
#include "io/text/table.h"

namespace nearglow {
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
  const Table* file = &table.stored();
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

/// Throws if no row has a position.
std::string note_on_missing(const Table& table, bool by_line, std::span<const std::size_t> axes,
                            Row first_missing, Row points) {
  const std::string invalid = describe_missing(table, by_line, axes, first_missing);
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

/// Empty if the points should be an array.
std::optional<PackingLimits> packing_for(const Table& table, std::span<const std::size_t> axes,
                                         const std::optional<MemoryBudgets>& budgets, bool is_frame) {
  if (!budgets) return std::nullopt;
  const bool is_narrow = std::ranges::all_of(
      axes, [&](std::size_t axis) { return table.info(axis).storage == ColumnInfo::Storage::float32; });
  // Either engine sorts through a copy of the positions, and has a colour and a row for each.
  const std::uint64_t array_bytes = table.rows() * (2 * axes.size() * (is_narrow ? 4 : 8) + 12);
  // A frame leaves room for the next.
  const std::uint64_t host_bytes =
      (budgets->host_bytes - (table.is_on_disk() ? 0 : budgets->most_bytes_kept())) / (is_frame ? 2 : 1);
  // A frame is not on show for long enough to repay its sorting.
  if ((is_frame || !table.is_on_disk()) && array_bytes <= std::min(host_bytes, budgets->gpu_bytes))
    return std::nullopt;
  // A colouring, the sets of rows and the picture take the rest.
  const std::uint64_t for_rows = std::min(2 * table.rows(), host_bytes / 2);
  return PackingLimits{(host_bytes - for_rows) / 8 * 7, budgets->cache};
}

}  // namespace

void take_points(Dataset& dataset, RowScan& scan, const std::optional<MemoryBudgets>& budgets, bool by_line,
                 const ProgressRange& progress) {
  if (dataset.axes.size() < 2 || dataset.axes.size() > 3)
    throw UsageError("positions need two or three columns");
  const Table& table = scan.table();
  ColorReader& colors = scan.colors();
  std::optional<Row> first_missing;
  const std::optional<PackingLimits> limits =
      packing_for(table, dataset.axes, budgets, dataset.frame.has_value());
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
  // Among the frames of a trajectory, one with no points is no fault.
  const bool is_empty_frame = dataset.frame && !by_line && dataset.bounds.points == 0;
  if (first_missing && !is_empty_frame)
    dataset.notes.push_back(
        note_on_missing(table, by_line, dataset.axes, *first_missing, dataset.bounds.points));
  dataset.crs = crs_of(table, dataset.axes);
  dataset.length_unit = length_unit_of(table, dataset.axes);
}

}  // namespace nearglow
