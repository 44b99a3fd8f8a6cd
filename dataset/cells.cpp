#include "dataset/cells.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <numeric>
#include <random>

#include "dataset/number.h"

namespace nearglow {
namespace {

/// Reads through short gaps between rows, which is cheaper than seeking again in a text table.
template <class Item, class Read>
std::vector<Item> read_rows(std::size_t width, std::span<const Row> rows, const Read& read) {
  constexpr Row longest_gap = 16;
  constexpr Row longest_run = 8 << 10;
  std::vector<Item> items(rows.size() * width);
  std::vector<Item> run;
  for (std::size_t begin = 0, end = 1; begin < rows.size() && width > 0; begin = end++) {
    while (end < rows.size() && rows[end] - rows[end - 1] <= longest_gap &&
           rows[end] - rows[begin] < longest_run) {
      ++end;
    }
    const Row length = rows[end - 1] - rows[begin] + 1;
    if (length == end - begin) {
      read(rows[begin], std::span(items).subspan(begin * width, length * width));
      continue;
    }
    run.resize(length * width);
    read(rows[begin], std::span(run));
    for (std::size_t i = begin; i < end; ++i) {
      Item* const first = &run[(rows[i] - rows[begin]) * width];
      std::move(first, first + width, &items[i * width]);
    }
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

bool is_missing_cell(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell)) return is_missing(*text);
  if (const auto* number = std::get_if<double>(&cell)) return std::isnan(*number);
  if (const auto* number = std::get_if<float>(&cell)) return std::isnan(*number);
  return std::holds_alternative<std::monostate>(cell);
}

std::optional<Cell> integer_in(std::string_view text) {
  std::optional<Cell> integer = parse_canonical<std::int64_t>(text);
  return integer ? integer : parse_canonical<std::uint64_t>(text);
}

std::vector<Cell> cells_in(const Table& table, std::span<const std::size_t> columns,
                           std::span<const Row> rows) {
  return read_rows<Cell>(columns.size(), rows,
                         [&](Row first, std::span<Cell> out) { table.read_cells(columns, first, out); });
}

std::vector<double> numbers_in(const Table& table, std::span<const std::size_t> columns,
                               std::span<const Row> rows) {
  return read_rows<double>(columns.size(), rows, [&](Row first, std::span<double> out) {
    table.read_numbers(columns, first, out);
  });
}

std::vector<Row> sample_rows(const Table& table) {
  constexpr Row runs = 1024;
  constexpr Row run_rows = 16;
  std::vector<Row> rows(std::min(table.rows(), runs * run_rows));
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() == table.rows()) return rows;
  // Each run starts at random within its stratum, since a fixed stride could alias with gridded data.
  std::mt19937_64 random(table.rows());
  for (Row run = 0; run < runs; ++run) {
    const Row start = run * table.rows() / runs + random() % (table.rows() / runs - run_rows + 1);
    std::iota(&rows[run * run_rows], &rows[run * run_rows] + run_rows, start);
  }
  return rows;
}

ColumnSample sample_column(const Table& table, std::size_t column) {
  const std::vector<Row> rows = sample_rows(table);
  const std::vector<Cell> cells = cells_in(table, {&column, 1}, rows);
  const std::vector<double> numbers = numbers_in(table, {&column, 1}, rows);
  ColumnSample sample;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sample.is_float32 = sample.is_float32 || std::holds_alternative<float>(cells[i]);
    const auto* text = std::get_if<std::string>(&cells[i]);
    sample.is_time =
        sample.is_time || (text != nullptr && table.is_typed() && std::isfinite(numbers[i]) &&
                           !is_number(*text) && text->find_first_of("-:", 1) != std::string::npos);
    if (std::isfinite(numbers[i])) sample.numbers.push_back(numbers[i]);
    if (std::isnan(numbers[i]) && !is_missing_cell(cells[i])) ++sample.texts;
  }
  return sample;
}

}  // namespace nearglow
