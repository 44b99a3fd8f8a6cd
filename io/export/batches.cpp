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

/// Whether digits are an identifier that a number would corrupt: a postcode with leading zeros, a telephone
/// number, a very long ID, or a hexadecimal one whose only letter is e.
bool is_code(std::string_view text) {
  return text.substr(text.starts_with('+') ? 1 : 0).find_first_not_of("0123456789eE ") ==
         std::string_view::npos;
}

/// A number in plain notation. The original digits are kept if only the decimal mark has to change.
std::string plainly(std::string text, double number) {
  std::ranges::replace(text, ',', '.');
  return plain_number(text) == number ? text : text_of(number);
}

std::string unused_name(const std::vector<std::string>& names) {
  std::string name = "row";
  while (std::ranges::any_of(names, [&](const std::string& other) { return folded(other) == name; })) {
    name.insert(0, "source_");
  }
  return name;
}

/// Infers a column's type from the cells seen so far.
struct TypeInference {
  enum Bit : unsigned { integers = 1, floats = 2, doubles = 4, texts = 8 };

  ColumnType type;
  unsigned kinds = 0;

  void add(const Cell& cell) {
    if (const auto* number = std::get_if<std::int64_t>(&cell)) {
      type.lowest = std::min(type.lowest, *number);
      type.highest = std::max<std::uint64_t>(type.highest, std::max<std::int64_t>(*number, 0));
    }
    if (const auto* number = std::get_if<std::uint64_t>(&cell))
      type.highest = std::max(type.highest, *number);
    constexpr std::array<unsigned, std::variant_size_v<Cell>> bits{0,      integers, integers,
                                                                   floats, doubles,  texts};
    kinds |= bits[cell.index()];
    type.has_missing |= std::holds_alternative<std::monostate>(cell);
  }

  void add(const TypeInference& other) {
    type.has_missing |= other.type.has_missing;
    type.lowest = std::min(type.lowest, other.type.lowest);
    type.highest = std::max(type.highest, other.type.highest);
    type.longest_bytes = std::max(type.longest_bytes, other.type.longest_bytes);
    kinds |= other.kinds;
  }

  ColumnType::Kind kind() const {
    const bool spans_both_signs = type.lowest < 0 && type.highest > INT64_MAX;
    const bool would_round = (kinds & (floats | doubles)) != 0 && !type.fits_float64();
    if ((kinds & texts) != 0 || spans_both_signs || would_round) return ColumnType::text;
    return kinds == integers ? ColumnType::integer
           : kinds == floats ? ColumnType::float32
                             : ColumnType::float64;
  }
};

}  // namespace

ExportBatches::ExportBatches(const Records& records, const RowSet& rows)
    : table_(records.table.get()), rows_(&rows), names_(table_->names()) {
  for (std::size_t axis = 0; axis < records.axes.size(); ++axis) {
    // An unnamed axis gets a name, since the added row-number column shifts its index.
    const std::size_t column = records.axes[axis];
    if (is_nameless(names_[column], column)) names_[column] = std::string(1, "xyz"[axis]);
    axes_.push_back(column + 1);
  }
  for (std::size_t channel = 0; channel < records.colors.size(); ++channel) {
    const std::size_t column = records.colors[channel];
    if (is_nameless(names_[column], column)) names_[column] = std::array{"red", "green", "blue"}.at(channel);
  }
  names_.insert(names_.begin(), unused_name(names_));
  names_ = distinct_names(std::move(names_));

  holds_numbers_.resize(table_->names().size());
  if (table_->is_typed()) return;
  for (std::size_t column = 0; column < holds_numbers_.size(); ++column) {
    holds_numbers_[column] =
        std::ranges::count(records.axes, column) > 0 || sample_column(*table_, column).holds_numbers();
  }
}

ExportBatches::Batch ExportBatches::read(Row first, Row last) const {
  const std::vector<Row> rows = rows_->list(first, last);
  const std::vector<std::size_t> columns = table_->all_columns();
  std::vector<Cell> cells = cells_in(*table_, columns, rows);
  const std::vector<double> numbers = numbers_in(*table_, columns, rows);

  Batch batch;
  batch.cells.reserve(rows.size() * names_.size());
  batch.numbers.reserve(rows.size() * names_.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i % columns.size() == 0) {
      batch.cells.emplace_back(rows[i / columns.size()]);
      batch.numbers.push_back(static_cast<double>(rows[i / columns.size()]));
    }
    if (holds_numbers_[i % columns.size()] && std::isfinite(numbers[i])) {
      const std::string& text = std::get<std::string>(cells[i]);
      const auto is_axis = [&] { return std::ranges::count(axes_, i % columns.size() + 1) > 0; };
      if (plain_number(text) != numbers[i] && (!is_code(text) || is_axis()))
        cells[i] = plainly(text, numbers[i]);
    }
    batch.cells.push_back(std::move(cells[i]));
    batch.numbers.push_back(numbers[i]);
  }
  return batch;
}

void ExportBatches::for_each_batch(const ProgressRange& progress,
                                   const std::function<Deliver(Batch&)>& prepare) const {
  const Row batch_rows = std::max<Row>((128 << 10) / names_.size(), 1);
  const Row end = rows_->rows();
  Row next = 0;
  const auto cut = [&](tbb::flow_control& flow) {
    const Row first = rows_->next(next, end);
    if (first == end) flow.stop();
    progress.report(static_cast<double>(first) / static_cast<double>(end));
    next = std::min(first + batch_rows, end);
    return first;
  };
  const auto work = [&](Row first) {
    Batch batch = read(first, std::min(first + batch_rows, end));
    return prepare(batch);
  };
  tbb::parallel_pipeline(2 * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, Row>(tbb::filter_mode::serial_in_order, cut) &
                             tbb::make_filter<Row, Deliver>(tbb::filter_mode::parallel, work) &
                             tbb::make_filter<Deliver, void>(tbb::filter_mode::serial_in_order,
                                                             [](const Deliver& deliver) { deliver(); }));
}

/// Parses a text file's cell into a typed value.
Cell ExportBatches::typed(const Batch& batch, std::size_t i) const {
  const Cell& cell = batch.cells[i];
  const double number = batch.numbers[i];
  const auto* text = std::get_if<std::string>(&cell);
  if (text == nullptr || !holds_numbers_[i % names_.size() - 1]) return cell;
  if (std::optional<Cell> integer = integer_in(*text)) return *integer;
  if (!std::isnan(number) && plain_number(*text) == number && !is_code(*text)) return number;
  return is_missing(*text) ? Cell() : cell;
}

std::vector<ColumnType> ExportBatches::types(const ProgressRange& progress) const {
  std::vector<TypeInference> all(names_.size());
  all.front().add(Row{0});
  for_each_batch(progress, [&](const Batch& batch) {
    std::vector<TypeInference> seen(names_.size());
    for (std::size_t i = 0; i < batch.cells.size(); ++i) {
      TypeInference& column = seen[i % seen.size()];
      column.add(typed(batch, i));
      constexpr std::size_t longest_number = 24;
      const auto* text = std::get_if<std::string>(&batch.cells[i]);
      const bool is_empty = std::holds_alternative<std::monostate>(batch.cells[i]);
      column.type.longest_bytes = std::max(column.type.longest_bytes, text != nullptr ? text->size()
                                                                      : is_empty      ? 0
                                                                                      : longest_number);
    }
    return [&all, seen = std::move(seen)] {
      for (std::size_t column = 0; column < all.size(); ++column) {
        all[column].add(seen[column]);
      }
    };
  });

  std::vector<ColumnType> types;
  for (const TypeInference& seen : all) {
    types.emplace_back(seen.type).kind = seen.kind();
  }
  return types;
}

void ExportBatches::convert(Batch& batch, const std::vector<ColumnType>& types) const {
  for (std::size_t i = 0; i < batch.cells.size(); ++i) {
    Cell& cell = batch.cells[i];
    const ColumnType::Kind kind = types[i % types.size()].kind;
    if (kind != ColumnType::text) cell = typed(batch, i);
    if (std::holds_alternative<std::monostate>(cell)) continue;
    if (kind == ColumnType::float64) cell = batch.numbers[i];
    if (kind == ColumnType::text && !std::holds_alternative<std::string>(cell)) cell = text_of(cell);
  }
}

}  // namespace nearglow
