#include "app/workspace/cloud.h"

#include <mutex>
#include <utility>

#include "app/workspace/sharded/sharded_points.h"
#include "core/progress_range.h"
#include "dataset/cells.h"
#include "dataset/sharded_table.h"
#include "io/file_source.h"
#include "packed/packed_set.h"

namespace nearglow {
namespace {

std::span<const std::uint64_t> words_of(const SharedRows& rows) {
  return rows ? rows->words() : std::span<const std::uint64_t>();
}

std::unique_ptr<PointSet> load_points(const Source& source, Engine& engine, double seconds) {
  if (!source.info().shards) return source.load(engine, seconds);
  return std::make_unique<ShardedPoints>(engine.backend(), source.info(), seconds);
}

}  // namespace

Cloud::Cloud(Engine& engine, SharedSource source, double seconds)
    : engine_(&engine), source_(std::move(source)), info_(source_->info()), usual_cells_(info_.usual_cells) {
  try {
    points_ = load_points(*source_, engine, seconds);
  } catch (const OutOfMemory& error) {
    throw OutOfMemory((info().is_file() ? info().name + ": " : "") + error.what());
  }
}

Cloud Cloud::on_best(Engines& engines, const SharedSource& source, double seconds) {
  Engine& preferred = engines.preferred();
  try {
    return {preferred, source, seconds};
  } catch (const OutOfMemory& error) {
    // Files and arrays are in host memory already. A scene that large would be too slow on the CPU.
    if (source->info().is_generated() || !engines.may_fall_back()) throw;
    Cloud cloud(engines.get(Backend::cpu), source, seconds);
    cloud.why_slower_ = error.what();
    return cloud;
  }
}

ShardedPoints* Cloud::sharded() const {
  return info_.shards ? static_cast<ShardedPoints*>(points_.get()) : nullptr;
}

void Cloud::set_style(RowStyle style) const {
  if (sharded() != nullptr) return sharded()->restyle(style);
  auto own = std::make_unique<const RowStyle>(std::move(style));
  const auto& [look, coloring, kept, selected, matched] = *own;
  points_->set_style({.palette = look.palette,
                      .codes = coloring ? coloring->codes.span() : std::span<const std::uint8_t>(),
                      .value_codes = coloring ? coloring->value_codes : ValueCodes(),
                      .colors = coloring ? std::span<const PackedColor>() : info_.colors,
                      .height_colors = look.height_colors,
                      .overlap = look.overlap,
                      .has_same_colors = look.has_same_colors,
                      .kept = words_of(kept),
                      .selected = words_of(selected),
                      .matched = words_of(matched),
                      .dims = look.dims,
                      .first_row = look.first_row});
  style_ = std::move(own);
}

void Cloud::update(double seconds) const {
  sharded() != nullptr ? sharded()->update(seconds) : source_->update(*points_, seconds);
}

void Cloud::replace_source(SharedSource source, double seconds) {
  source_ = std::move(source);
  describe();
  sharded() != nullptr ? sharded()->replace_source(info_, seconds) : update(seconds);
}

ExtraColumn Cloud::extra_column(RowRange rows) const {
  return sharded() != nullptr ? sharded()->extra_column(rows) : source_->extra_column(*points_, rows);
}

void Cloud::set_annotations(const SharedAnnotations& annotations) {
  if (annotations != std::exchange(annotations_, annotations)) describe();
}

void Cloud::show_frame(SharedSource frame, SharedAnnotations annotations) {
  const SourceInfo& next = frame->info();
  auto* array = dynamic_cast<ArrayPoints*>(points_.get());
  if (array != nullptr && !can_change_engine()) {
    if (next.rows != info_.rows) array->set_style({});
    array->rebind(next.positions.value());
  } else if (array != nullptr && next.positions) {
    array->replace(*next.positions, next.colors);
  } else {
    points_ = load_points(*frame, *engine_, 0);
  }
  // Which columns vary is judged once, so that the tooltip keeps its lines.
  if (next.columns != source_->info().columns) usual_cells_ = next.usual_cells;
  style_.reset();
  record_cache_.reset();
  source_ = std::move(frame);
  annotations_ = std::move(annotations);
  describe();
}

SharedParticleIds Cloud::particles() const {
  const auto* file = as<FileSource>();
  return file != nullptr && file->dataset.frame ? file->dataset.frame->particles : nullptr;
}

void Cloud::describe() {
  info_ = source_->info();
  if (!annotations_) return;
  info_.columns.push_back(annotations_->column(info_.columns).name);
  if (info_.records.table) info_.records = with_annotations(info_.records, annotations_);
}

const Cell* Cloud::usual_cell(std::size_t column) const {
  const std::shared_ptr<const Table>& table = source_->info().records.table;
  if (!table || table->rows() < 2 || column >= table->names().size()) return nullptr;
  while (usual_cells_.size() <= column) {
    std::ranges::move(usual_cells(*table, usual_cells_.size(), 64, survey_rows(*table)),
                      std::back_inserter(usual_cells_));
  }
  const std::optional<Cell>& usual = usual_cells_[column];
  return usual ? &*usual : nullptr;
}

Records Cloud::source_records(Row most_copied) const {
  if (info().records.table) return source_->info().records;
  SourceInfo part = source_->info();
  if (sharded() != nullptr && most_copied >= part.rows) return {sharded()->snapshot(), part.records.axes};
  part.rows = std::min(part.rows, most_copied);
  const RowRange rows{0, part.rows};
  return {snapshot_table(part, points_->gather(rows), extra_column(rows)), part.records.axes};
}

Cell Cloud::cell_on_axis(const Point& position, int axis) const {
  const ColumnInfo column = info().axis_info(axis);
  const bool is_narrow =
      !column.time && !column.decimals &&
      (column.storage == ColumnInfo::Storage::float32 || info().type() == NumberType::float32);
  const float narrow = to_float(position[axis]);
  return is_narrow && narrow == position[axis] ? Cell(narrow) : Cell(position[axis]);
}

std::vector<Cell> Cloud::record(Row row, const Point& position) const {
  if (info().records.table) return info().records.table->record(row);
  std::vector<Cell> all(info().dimensions());
  for (int axis = 0; axis < info().dimensions(); ++axis) {
    all[axis] = cell_on_axis(position, axis);
  }
  if (const ExtraColumn extra = extra_column({row, 1})) extra(row, {&all.emplace_back(), 1});
  if (annotations_) annotations_->column({}).cells(row, {&all.emplace_back(), 1});
  return all;
}

void Cloud::stop_waiting() {
  const std::shared_ptr<const Table>& table = source_->info().records.table;
  if (table && may_wait_for(*table)) record_cache_ = std::make_unique<RecordCache>(table);
}

std::vector<Cell> Cloud::cells_at_hand(Row row, const Point& position,
                                       std::span<const std::size_t> columns) const {
  record_cache_->request(columns);
  const std::vector<Cell>* stored = record_cache_->find(row);
  const std::vector<std::size_t>& axes = info().records.axes;
  std::vector<Cell> some;
  for (const std::size_t column : columns) {
    Cell& cell = some.emplace_back("…");
    if (annotations_ && column + 1 == info().columns.size()) {
      annotations_->column({}).cells(row, {&cell, 1});
    } else if (stored != nullptr) {
      cell = stored->at(record_cache_->slot_of(column));
    } else if (const auto axis = std::ranges::find(axes, column); axis != axes.end()) {
      cell = cell_on_axis(position, static_cast<int>(axis - axes.begin()));
    }
  }
  return some;
}

std::vector<Cell> Cloud::cells(Row row, const Point& position, std::span<const std::size_t> columns) const {
  if (record_cache_) return cells_at_hand(row, position, columns);
  if (info().records.table) return cells_in(*info().records.table, columns, {&row, 1});
  const std::vector<Cell> all = record(row, position);
  std::vector<Cell> some(columns.size());
  std::ranges::transform(columns, some.begin(), [&](std::size_t column) { return all.at(column); });
  return some;
}

RowSet Cloud::placed_rows() const {
  if (sharded() != nullptr) return sharded()->placed_rows();
  const Row rows = info().rows;
  const bool has_no_gaps = info().is_generated() || (info().bounds && info().bounds->points == rows);
  if (has_no_gaps || info().is_on_device()) return RowSet::all_of(rows);
  if (info().packed) return info().packed->placed_rows();
  RowSet placed(rows);
  Progress unwatched;
  in_parallel(rows, 64 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    with_type(*info().positions, [&](const auto& points) {
      for (Row row = first; row < last; ++row) {
        if (is_finite(to_point(points[row]))) placed.add(row);
      }
    });
  });
  return placed;
}

Bounds Cloud::bounds_of(const RowSet& rows) const {
  if (info().packed) return info().packed->bounds_of(rows);
  Bounds bounds;
  if (info().is_generated() || info().is_on_device()) {
    for (const Point& point : points_->points_at(rows.sample(32'768))) {
      bounds.add(point);
    }
    return bounds;
  }
  if (sharded() != nullptr) return sharded()->bounds_of(rows);
  std::mutex merging;
  Progress unwatched;
  in_parallel(rows.rows(), 64 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    Bounds some;
    with_type(*info().positions, [&](const auto& points) {
      for (const Row row : rows.list(first, last)) {
        some.add(to_point(points[row]));
      }
    });
    const std::scoped_lock lock(merging);
    bounds.add(some);
  });
  return bounds;
}

Bounds Cloud::bounds() const {
  if (info().bounds) return *info().bounds;
  if (sharded() != nullptr) return sharded()->bounds();
  // A part at a time, since the host may have no room for all.
  constexpr Row part_rows = 1 << 24;
  Bounds all;
  for (Row first = 0; first < info().rows; first += part_rows) {
    const PointArray part = points_->gather(RowRange{first, std::min(part_rows, info().rows - first)});
    all.add(nearglow::bounds_of(part.positions()));
  }
  return all;
}

}  // namespace nearglow
