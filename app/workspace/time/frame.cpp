#include "app/workspace/time/frame.h"

#include <fmt/core.h>

#include "app/workspace/view_spec.h"
#include "dataset/added_columns.h"
#include "dataset/column_names.h"
#include "dataset/filter.h"
#include "dataset/table_scan.h"
#include "io/take_positions.h"

namespace nearglow {
namespace {

std::shared_ptr<const Table> with_missing_columns(const std::shared_ptr<const Table>& table,
                                                  const std::map<std::string, ColumnInfo>& columns) {
  std::set<std::string> present;
  std::ranges::transform(table->names(), std::inserter(present, present.end()), folded);
  std::vector<AddedColumn> lacking;
  for (const auto& [name, info] : columns) {
    if (present.contains(folded(name))) continue;
    lacking.push_back({name, info, [](Row, std::span<Cell> cells) { std::ranges::fill(cells, Cell()); },
                       [](Row, std::span<double> numbers) { std::ranges::fill(numbers, NAN); }});
    lacking.back().info.has_nulls = true;
  }
  return lacking.empty() ? table : with_columns(table, std::move(lacking));
}

}  // namespace

std::uint64_t Frame::bytes() const {
  const Sharded<const Source>& shards = source->dataset.shards;
  const Dataset& dataset = (shards ? dynamic_cast<const FileSource&>(shards.first()) : *source).dataset;
  // Packed points take as much of the budget as they can.
  if (dataset.packed) return source->options.budgets.value().host_bytes;
  const Table& table = *dataset.table;
  const std::size_t cell_bytes = table.is_on_disk() ? 0 : table.is_typed() ? 6 : 12;
  const std::size_t row_bytes = dataset.points.positions().point_bytes() +
                                cell_bytes * table.listed_columns().size() + (coloring ? 2 : 1);
  constexpr std::uint64_t least_bytes = 64 << 10;
  return least_bytes + table.rows() * row_bytes + dataset.colors.span().size_bytes() +
         info().particles->bytes();
}

Point Frame::position_of(Row row) const {
  const Dataset& dataset = source->dataset;
  if (!dataset.packed && !dataset.shards) return point_at(dataset.points.positions(), row);
  std::array<double, 3> numbers{};
  read_coordinates(*dataset.table, dataset.axes, row, std::span(numbers).first(dataset.axes.size()));
  return {numbers[0], numbers[1], numbers[2]};
}

bool Frame::is_part_of(const RowState& rows) const {
  return coloring == rows.coloring && passed == rows.passed && found == rows.search.found &&
         marks == rows.selection.marks() && (!coloring || recipe->has_scale_of(*coloring));
}

std::string Frame::warning_on_marks(const ParticleIds& from) const {
  if (!info().id_column.empty() || from.rows() == info().particles->rows()) return "";
  return "the count of points changes and there is no id column, so pins, the selection and annotations keep "
         "their "
         "rows, which may be other particles";
}

RowState Frame::carried(RowState rows, const ParticleIds& from, std::span<const Row> likely_rows) const {
  if (coloring && coloring->scale != rows.coloring->scale) {
    rows.show_all_categories();
    rows.overlap.reset();
  }
  rows.coloring = coloring;
  rows.passed = passed;
  rows.search.found = found;
  rows.selection.move_to(marks);
  carry_pins(rows.pins, rows.absent_pins, from, likely_rows);
  if (std::optional<Row>& match = rows.search.match)
    match = carried_rows({&*match, 1}, from, *info().particles).front();
  return rows;
}

SharedFrame FrameRecipe::frame_of(std::shared_ptr<const FileSource> source, const RowState& rows,
                                  const Frame* before) {
  const auto recipe = std::make_shared<FrameRecipe>();
  if (before != nullptr && before->coloring == rows.coloring && rows.coloring &&
      before->recipe->has_scale_of(*rows.coloring)) {
    recipe->coloring_ = before->recipe->coloring_;
  } else if (rows.coloring) {
    recipe->coloring_ = std::make_shared<HeldColoring>(*rows.coloring);
  }
  if (before != nullptr) recipe->columns_ = before->recipe->columns_;
  const Table& table = *source->info().records.table;
  for (const std::size_t column : table.listed_columns()) {
    recipe->columns_[table.names()[column]] = table.info(column);
  }
  if (rows.passed) recipe->where_ = rows.where;
  if (rows.search.found) recipe->sought_text_ = rows.search.text;
  recipe->marks_ = rows.selection.marks();
  return std::make_shared<const Frame>(
      Frame{std::move(source), recipe, rows.coloring, rows.passed, rows.search.found, recipe->marks_});
}

std::shared_ptr<const Table> FrameRecipe::with_known_columns(
    const std::shared_ptr<const Table>& table) const {
  return wrap_table<with_missing_columns>(table, columns_);
}

Marks FrameRecipe::marks_in(const SharedParticleIds& frame) const {
  if (marks_.particles->is_like(*frame)) return marks_.in(frame);
  std::unique_lock lock(sorting_);
  const Marks by_id =
      marks_by_id_ ? *marks_by_id_ : marks_by_id_.emplace(marks_.in(std::make_shared<const ParticleIds>(0)));
  lock.unlock();
  return by_id.in(frame);
}

SharedFrame FrameRecipe::apply(std::shared_ptr<const FileSource> source,
                               const ProgressRange& progress) const {
  Frame frame{std::move(source), shared_from_this()};
  frame.marks = marks_in(frame.info().particles);
  const auto table =
      with_known_columns(with_annotations(frame.source->info().records, frame.marks.annotations).table);
  // With no rows, nothing tells what the columns hold.
  const auto none = table->rows() == 0 ? std::make_shared<const RowSet>(0) : nullptr;
  try {
    if (coloring_) frame.coloring = std::make_shared<const Coloring>(coloring_->of(*table, progress));
    if (!where_.empty()) frame.passed = none ? none : rows_passing(where_, *table, progress);
    if (sought_text_)
      frame.found =
          none ? none : std::make_shared<const RowSet>(rows_containing(*table, *sought_text_, progress));
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error(
        fmt::format("{}: frame {}: {}", frame.source->info().name, frame.info().number, error.what()));
  }
  return std::make_shared<const Frame>(std::move(frame));
}

std::vector<ParticleId> pinned_ids(std::span<const Row> pins, std::span<const AbsentPin> absent,
                                   const ParticleIds& particles) {
  std::vector<ParticleId> ids(pins.size());
  std::ranges::transform(pins, ids.begin(), [&](Row row) { return particles.id_of(row); });
  for (const auto& [id, place] : absent) {
    ids.insert(ids.begin() + static_cast<std::ptrdiff_t>(std::min(place, ids.size())), id);
  }
  return ids;
}

void Frame::carry_pins(std::vector<Row>& pins, std::vector<AbsentPin>& absent, const ParticleIds& from,
                       std::span<const Row> likely_rows) const {
  const std::vector<ParticleId> ids = pinned_ids(pins, absent, from);
  const std::vector<std::optional<Row>> rows = info().particles->rows_of(ids, likely_rows);
  pins.clear();
  absent.clear();
  for (std::size_t place = 0; place < ids.size(); ++place) {
    const std::optional<Row> row = rows[place];
    if (!row || !is_finite(position_of(*row))) {
      absent.push_back({ids[place], place});
    } else if (std::ranges::count(pins, *row) == 0) {
      pins.push_back(*row);
    }
  }
}

std::vector<std::optional<Row>> carried_rows(std::span<const Row> rows, const ParticleIds& from,
                                             const ParticleIds& to) {
  return to.rows_of(pinned_ids(rows, {}, from), rows);
}

}  // namespace nearglow
