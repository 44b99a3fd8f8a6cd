#include "dataset/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <numeric>
#include <random>

#include "core/progress_range.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "dataset/sharded_table.h"

namespace nearglow {
namespace {

/// Reads through short gaps between rows, which is cheaper than seeking again.
template <class Item, class Read>
void read_runs(std::size_t width, Row longest_gap, std::span<const Row> rows, std::span<Item> items,
               const Read& read) {
  constexpr Row longest_run = 8 << 10;
  std::vector<Item> run;
  for (std::size_t begin = 0, end = 1; begin < rows.size(); begin = end++) {
    while (end < rows.size() && rows[end] - rows[end - 1] <= longest_gap &&
           rows[end] - rows[begin] < longest_run) {
      ++end;
    }
    const Row length = rows[end - 1] - rows[begin] + 1;
    if (length == end - begin) {
      read(rows[begin], items.subspan(begin * width, length * width));
      continue;
    }
    run.resize(length * width);
    read(rows[begin], std::span(run));
    for (std::size_t i = begin; i < end; ++i) {
      Item* const first = &run[(rows[i] - rows[begin]) * width];
      std::move(first, first + width, &items[i * width]);
    }
  }
}

template <class Item, class Read>
std::vector<Item> read_rows(const Table& table, std::size_t width, std::span<const Row> rows,
                            const Read& read) {
  std::vector<Item> items(rows.size() * width);
  if (items.empty()) return items;
  // A read from a file costs as much as decoding some hundred values.
  const Row longest_gap = std::max<Row>(table.is_on_disk() && table.is_typed() ? 256 / width : 0, 16);
  const auto read_some = [&](std::size_t begin, std::size_t end) {
    read_runs(width, longest_gap, rows.subspan(begin, end - begin), std::span(items).subspan(begin * width),
              read);
  };
  // Rows that lie far apart each wait for the disk or a chunk's decoder, so all threads take some.
  constexpr Row far_rows = 1 << 20;
  constexpr std::size_t task_rows = 64;
  if (table.is_on_disk() && rows.back() - rows.front() > far_rows) {
    Progress unwatched;
    in_parallel(rows.size(), task_rows, ProgressRange(unwatched), read_some);
  } else {
    read_some(0, rows.size());
  }
  return items;
}

template <class Integer>
std::optional<Cell> parse_canonical(std::string_view text) {
  Integer number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  const fmt::format_int digits(number);
  return std::string_view(digits.data(), digits.size()) == text ? std::optional<Cell>(number) : std::nullopt;
}

/// `read_cells` gives the cells of the same rows.
template <class ReadCells>
std::vector<ExactNumber> made_exact(const std::vector<double>& numbers, const ColumnInfo& column,
                                    const ReadCells& read_cells) {
  std::vector<ExactNumber> exact(numbers.size());
  std::ranges::transform(numbers, exact.begin(), [](double number) { return ExactNumber{number}; });
  if (column.holds_floats() || column.time || std::ranges::none_of(numbers, may_be_rounded)) return exact;
  const std::vector<Cell> cells = read_cells();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    exact[i] = exact_number(numbers[i], cells[i], column);
  }
  return exact;
}

}  // namespace

std::string text_of(const Cell& cell) {
  const auto spell = []<class Value>(const Value& value) -> std::string {
    if constexpr (std::is_same_v<Value, std::monostate>) {
      return "";
    } else if constexpr (std::is_same_v<Value, std::string>) {
      return value;
    } else {
      return fmt::to_string(value);
    }
  };
  return std::visit(spell, cell);
}

std::string text_of(double ticks, const TimeType& type) {
  const std::string text = format_time(type.unit.seconds_at(ticks), type.kind);
  return text.empty() ? text_of(ticks) : text + (type.is_utc ? "Z" : "");
}

std::string exact_text_of(ExactNumber number) {
  if (!may_be_rounded(number.rounded)) return text_of(number.rounded);
  return fmt::format("{:.0f}", static_cast<long double>(number.rounded) + number.remainder);
}

bool is_missing_cell(const Cell& cell, const ColumnInfo& column) {
  if (const auto* text = std::get_if<std::string>(&cell)) {
    if (column.has_nulls || text->empty()) return text->empty();
    // Sodium, and two names. No program writes its marker so.
    const bool is_word = *text == "Na" || *text == "Nan" || *text == "Nat";
    const bool is_code = text->size() == column.code_bytes && is_letter_code(*text);
    return !is_word && !is_code && is_missing(*text);
  }
  if (const auto* number = std::get_if<double>(&cell)) return std::isnan(*number);
  if (const auto* number = std::get_if<float>(&cell)) return std::isnan(*number);
  return std::holds_alternative<std::monostate>(cell);
}

std::optional<bool> boolean_in(std::string_view text) {
  const std::string plain = text.size() == 4 || text.size() == 5 ? folded(text) : "";
  return plain == "true" || plain == "false" ? std::optional(plain == "true") : std::nullopt;
}

std::optional<Cell> integer_in(std::string_view text) {
  std::optional<Cell> integer = parse_canonical<std::int64_t>(text);
  return integer ? integer : parse_canonical<std::uint64_t>(text);
}

std::vector<Cell> cells_in(const Table& table, std::span<const std::size_t> columns,
                           std::span<const Row> rows) {
  if (const ShardedTable* sharded = as_sharded(table)) return sharded->cells_at(columns, rows);
  return read_rows<Cell>(table, columns.size(), rows,
                         [&](Row first, std::span<Cell> out) { table.read_cells(columns, first, out); });
}

std::vector<double> numbers_in(const Table& table, std::span<const std::size_t> columns,
                               std::span<const Row> rows) {
  if (const ShardedTable* sharded = as_sharded(table)) return sharded->numbers_at(columns, rows);
  return read_rows<double>(table, columns.size(), rows, [&](Row first, std::span<double> out) {
    table.read_numbers(columns, first, out);
  });
}

ExactNumber exact_number(double number, const Cell& cell, const ColumnInfo& column) {
  if (!may_be_rounded_in(column, number)) return {number};
  const auto* text = std::get_if<std::string>(&cell);
  if (const auto time = text != nullptr && column.time ? parse_time(*text) : std::nullopt)
    return column.time->unit.ticks_at(time->instant);
  const Cell value = text != nullptr ? integer_in(*text).value_or(Cell()) : cell;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return ExactNumber::of(*integer);
  if (const auto* integer = std::get_if<std::uint64_t>(&value)) return ExactNumber::of(*integer);
  return {number};
}

std::vector<ExactNumber> exact_numbers(const Table& table, std::size_t column, Row first, Row last) {
  std::vector<double> numbers(last - first);
  table.read_numbers({&column, 1}, first, numbers);
  return made_exact(numbers, table.info(column), [&] {
    std::vector<Cell> cells(numbers.size());
    table.read_cells({&column, 1}, first, cells);
    return cells;
  });
}

std::vector<ExactNumber> exact_numbers(const Table& table, std::size_t column, std::span<const Row> rows) {
  return made_exact(numbers_in(table, {&column, 1}, rows), table.info(column), [&] {
    return cells_in(table, {&column, 1}, rows);
  });
}

std::vector<Row> stratified_rows(Row count, Row runs, Row run_rows) {
  std::vector<Row> rows(std::min(count, runs * run_rows));
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() == count) return rows;
  // Each run starts at random within its stratum, since a fixed stride could alias with gridded data.
  std::mt19937_64 random(count);
  for (Row run = 0; run < runs; ++run) {
    const Row start = run * count / runs + random() % (count / runs - run_rows + 1);
    std::iota(&rows[run * run_rows], &rows[run * run_rows] + run_rows, start);
  }
  return rows;
}

std::vector<Row> leading_rows(const std::vector<Row>& starts, std::size_t units, Row run_rows) {
  const std::size_t count = starts.size() - 1;
  const std::size_t taken = std::min(units, count);
  std::vector<Row> rows;
  for (std::size_t i = 0; i < taken; ++i) {
    const std::size_t unit = (2 * i + 1) * count / (2 * taken);
    for (Row row = starts[unit]; row < std::min(starts[unit] + run_rows, starts[unit + 1]); ++row) {
      rows.push_back(row);
    }
  }
  return rows;
}

std::vector<Row> sample_rows(const Table& table) {
  return stratified_rows(table.rows(), 1024, 16);
}

std::vector<std::optional<Cell>> usual_cells(const Table& table, std::size_t first, std::size_t count,
                                             std::span<const Row> rows) {
  std::vector<std::optional<Cell>> usual(std::min(table.names().size() - first, count));
  std::vector<std::size_t> columns(usual.size());
  std::iota(columns.begin(), columns.end(), first);
  std::erase_if(columns, [&](std::size_t column) { return table.info(column).is_on_request; });
  const std::vector<Cell> cells = cells_in(table, columns, rows);
  for (std::size_t i = 0; i < columns.size() && rows.size() > 1; ++i) {
    bool varies = false;
    for (std::size_t cell = i; cell < cells.size() && !varies; cell += columns.size()) {
      varies = !are_alike(cells[cell], cells[i]);
    }
    if (!varies) usual[columns[i] - first] = cells[i];
  }
  return usual;
}

std::vector<Row> survey_rows(const Table& table) {
  constexpr Row runs = 16;
  constexpr Row cells_per_run = 16 << 10;
  const Row run_rows = std::min(
      std::clamp<Row>(cells_per_run / std::max<Row>(table.listed_columns().size(), 1), 1, 256), table.rows());
  std::vector<Row> rows;
  for (Row run = 0; run < runs; ++run) {
    const Row end = (table.rows() - run_rows) * run / (runs - 1) + run_rows;
    for (Row row = std::max(rows.empty() ? 0 : rows.back() + 1, end - run_rows); row < end; ++row) {
      rows.push_back(row);
    }
  }
  return rows;
}

void keep_samples(const Table& table) {
  if (!table_of_files(table).is_on_disk()) return;
  std::vector<Row> rows;
  std::ranges::set_union(sample_rows(table), survey_rows(table), std::back_inserter(rows));
  table.keep_rows(rows);
}

ColumnSample sample_column(const Table& table, std::size_t column) {
  const std::vector<Row> rows = sample_rows(table);
  const std::vector<Cell> cells = cells_in(table, {&column, 1}, rows);
  const std::vector<double> numbers = numbers_in(table, {&column, 1}, rows);
  const ColumnInfo info = table.info(column);
  ColumnSample sample;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto* text = std::get_if<std::string>(&cells[i]);
    sample.has_codes |= text != nullptr && text->size() > 1 && text->starts_with('0') && is_count(*text);
    if (std::isfinite(numbers[i])) sample.numbers.push_back(numbers[i]);
    if (std::isnan(numbers[i]) && !is_missing_cell(cells[i], info)) ++sample.texts;
  }
  return sample;
}

}  // namespace nearglow
