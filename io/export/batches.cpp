#include "io/export/batches.h"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// A number in plain notation. The original digits are kept if only the decimal mark has to change.
std::string plainly(std::string text, double number) {
  std::ranges::replace(text, ',', '.');
  return plain_number(text) == number ? text : text_of(number);
}

void spell_plainly(BatchColumn& values, bool is_axis) {
  for (std::size_t i = 0; i < values.cells.size(); ++i) {
    auto& text = std::get<std::string>(values.cells[i]);
    const double number = values.numbers[i];
    if (std::isfinite(number) && plain_number(text) != number && (is_axis || !is_code(text)))
      text = plainly(text, number);
  }
}

/// Numbers cannot tell a missing value from NaN, and they round 64-bit integers.
bool needs_cells(const ColumnInfo& column, const std::vector<double>& numbers) {
  if (column.storage == ColumnInfo::Storage::text) return true;
  const double limit = column.holds_floats() ? HUGE_VAL : 0x1p53 - 1;
  return std::ranges::count_if(numbers, [limit](double number) { return !(std::abs(number) <= limit); }) > 0;
}

/// Moves one column out of row-major `items`.
template <class Item>
std::vector<Item> column_out_of(std::vector<Item>& items, std::size_t slot, std::size_t width) {
  std::vector<Item> column(items.size() / width);
  for (std::size_t row = 0; row < column.size(); ++row) {
    column[row] = std::move(items[row * width + slot]);
  }
  return column;
}

/// Few enough values to stay in the cache, unless the table is so wide that columns would be very short. A
/// long text counts as several values.
Row rows_per_batch(std::size_t row_values) {
  constexpr Row cached_values = 32 << 10;
  constexpr Row most_values = 512 << 10;
  const Row width = std::max<Row>(row_values, 1);
  return std::max<Row>(cached_values / width, std::clamp<Row>(most_values / width, 1, 256));
}

}  // namespace

bool is_code(std::string_view text) {
  return text.substr(text.starts_with('+') ? 1 : 0).find_first_not_of("0123456789eE ") ==
         std::string_view::npos;
}

void for_each_batch_of(const RowSet& rows, Row batch_rows, const ProgressRange& progress,
                       const PrepareBatch& prepare) {
  const Row end = rows.rows();
  Row next = 0;
  Row done = 0;
  const auto cut = [&](tbb::flow_control& flow) {
    progress.report(static_cast<double>(next) / static_cast<double>(end));
    ExportBatch batch{done, rows.list(next, end, batch_rows)};
    if (batch.rows.empty()) flow.stop();
    next = batch.rows.empty() ? end : batch.rows.back() + 1;
    done += batch.rows.size();
    return batch;
  };
  const auto work = [&](ExportBatch batch) { return prepare(batch); };
  tbb::parallel_pipeline(
      2 * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, ExportBatch>(tbb::filter_mode::serial_in_order, cut) &
          tbb::make_filter<ExportBatch, DeliverBatch>(tbb::filter_mode::parallel, work) &
          tbb::make_filter<DeliverBatch, void>(tbb::filter_mode::serial_in_order,
                                               [](const DeliverBatch& deliver) { deliver(); }));
}

ExportBatches::ExportBatches(const Records& records, const RowSet& rows)
    : table_(records.table.get()),
      rows_(&rows),
      names_(table_->names()),
      columns_{{{ColumnInfo::Storage::integer}}} {
  for (const std::size_t column : table_->all_columns()) {
    columns_.push_back({table_->info(column)});
  }
  for (std::size_t axis = 0; axis < records.axes.size(); ++axis) {
    // An unnamed axis gets a name, since the added row-number column shifts its index.
    const std::size_t column = records.axes[axis];
    if (is_nameless(names_[column], column)) names_[column] = std::string(1, "xyz"[axis]);
    axes_.push_back(column + 1);
    columns_[column + 1].is_axis = true;
  }
  for (std::size_t channel = 0; channel < records.colors.size(); ++channel) {
    const std::size_t column = records.colors[channel];
    if (is_nameless(names_[column], column)) names_[column] = std::array{"red", "green", "blue"}.at(channel);
  }
  if (records.colors.size() == 1) packed_color_ = records.colors.front() + 1;
  names_.insert(names_.begin(), unused_name("row", names_));
  names_ = distinct_names(std::move(names_));
  measure_texts();
  if (!table_->is_typed()) find_numeric_text();
}

void ExportBatches::measure_texts() {
  const std::vector<std::size_t> all = table_->all_columns();
  const std::vector<Row> sample = rows_->sample(std::clamp<std::size_t>((64 << 10) / all.size(), 1, 64));
  std::size_t bytes = 0;
  for (const Cell& cell : cells_in(*table_, all, sample)) {
    if (const auto* text = std::get_if<std::string>(&cell)) bytes += text->size();
  }
  text_values_ = bytes / sizeof(Cell) / std::max<std::size_t>(sample.size(), 1);
}

/// Samples all columns in one pass, since reading one of a text's columns scans those before it.
void ExportBatches::find_numeric_text() {
  const std::vector<std::size_t> all = table_->all_columns();
  const std::vector<Row> sample = sample_rows(*table_);
  std::vector<std::size_t> finite(all.size());
  std::vector<std::size_t> texts(all.size());
  const Row step = rows_per_batch(all.size() + text_values_);
  for (Row first = 0; first < sample.size(); first += step) {
    const auto rows = std::span(sample).subspan(first, std::min(step, sample.size() - first));
    const std::vector<double> numbers = numbers_in(*table_, all, rows);
    const bool has_gaps = std::ranges::any_of(numbers, [](double number) { return std::isnan(number); });
    const std::vector<Cell> cells = has_gaps ? cells_in(*table_, all, rows) : std::vector<Cell>();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::size_t column = i % all.size();
      if (std::isfinite(numbers[i])) ++finite[column];
      if (std::isnan(numbers[i]) && !is_missing_cell(cells[i], columns_[column + 1].info)) ++texts[column];
    }
  }
  for (const std::size_t index : all) {
    Column& column = columns_[index + 1];
    column.parses_numbers = !column.info.is_inferred && !column.info.has_nulls &&
                            (column.is_axis || is_mostly(finite[index], texts[index]));
  }
}

void ExportBatches::read(const std::vector<std::size_t>& wanted, ExportBatch& batch) const {
  batch.columns.resize(columns_.size());
  std::vector<std::size_t> sources;
  for (const std::size_t column : wanted) {
    if (column > 0) {
      sources.push_back(column - 1);
    } else {
      batch.columns.front().numbers.assign(batch.rows.begin(), batch.rows.end());
    }
  }

  std::vector<double> numbers = numbers_in(*table_, sources, batch.rows);
  for (std::size_t slot = 0; slot < sources.size(); ++slot) {
    batch.columns[sources[slot] + 1].numbers = column_out_of(numbers, slot, sources.size());
  }
  std::erase_if(sources, [&](std::size_t source) {
    return !needs_cells(columns_[source + 1].info, batch.columns[source + 1].numbers);
  });
  std::vector<Cell> cells = cells_in(*table_, sources, batch.rows);
  for (std::size_t slot = 0; slot < sources.size(); ++slot) {
    const std::size_t column = sources[slot] + 1;
    batch.columns[column].cells = column_out_of(cells, slot, sources.size());
    if (columns_[column].parses_numbers) spell_plainly(batch.columns[column], columns_[column].is_axis);
  }
}

void ExportBatches::for_each_batch(const std::vector<std::size_t>& wanted, const ProgressRange& progress,
                                   const PrepareBatch& prepare) const {
  for_each_batch_of(*rows_, rows_per_batch(wanted.size() + text_values_), progress, [&](ExportBatch& batch) {
    read(wanted, batch);
    return prepare(batch);
  });
}

void ExportBatches::for_each_batch(const ProgressRange& progress, const PrepareBatch& prepare) const {
  std::vector<std::size_t> all(columns_.size());
  std::iota(all.begin(), all.end(), 0);
  for_each_batch(all, progress, prepare);
}

}  // namespace nearglow
