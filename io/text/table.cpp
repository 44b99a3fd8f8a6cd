#include "io/text/table.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

#include "io/column_names.h"
#include "io/text/number.h"

namespace nearglow {
namespace {

double number_in(std::string_view cell, const TextColumn& column) {
  std::optional<double> number = parse_number(cell, column.decimal);
  if (!number && column.takes_either_mark) number = parse_number(cell, other_mark(column.decimal));
  return number.value_or(not_a_number);
}

/// Most cells are plain numbers, and parsing one in place finds its end too. Signs come at random, so they
/// are handled by arithmetic here and not by the parser's branches.
double take_number(TextCursor& cursor, const TextColumn& column, char separator) {
  cursor.skip_padding();
  const std::string_view rest = cursor.rest();
  if (!rest.empty() && column.decimal != separator) {
    const int sign_bytes = rest.front() == '-' ? 1 : 0;
    const fast_float::parse_options options(fast_float::chars_format::general, column.decimal);
    double magnitude = 0;
    const auto result = fast_float::from_chars_advanced(rest.data() + sign_bytes, rest.data() + rest.size(),
                                                        magnitude, options);
    if (result.ec == std::errc{} && !std::signbit(magnitude) && cursor.end_cell_at(result.ptr))
      return magnitude * (1 - 2 * sign_bytes);
  }
  return number_in(cursor.take_cell().text, column);
}

}  // namespace

TextTable::TextTable(Buffer<char> bytes, TextIndex index, std::vector<TextColumn> columns)
    : bytes_(std::move(bytes)), index_(std::move(index)), columns_(std::move(columns)) {
  for (std::size_t cell = 0; cell < columns_.size(); ++cell) {
    if (columns_[cell].is_padding) continue;
    cell_of_.push_back(cell);
    names_.push_back(columns_[cell].name);
  }
  names_ = distinct_names(std::move(names_));
}

void TextTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  if (out.empty()) return;
  std::vector<RawCell> raw(cell_of_[*std::max_element(columns.begin(), columns.end())] + 1);
  TextCursor cursor = index_.seek(first);
  for (auto next = out.begin(); next != out.end() && cursor.find_record();) {
    std::size_t cells = 0;
    bool has_more = true;
    for (; has_more && cells < raw.size(); has_more = cursor.next_cell()) {
      raw[cells++] = cursor.take_cell();
    }
    if (has_more) cursor.skip_cells();
    for (const std::size_t column : columns) {
      *next++ = cell_of_[column] < cells ? raw[cell_of_[column]].decoded() : std::string();
    }
  }
}

void TextTable::read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const {
  if (out.empty()) return;
  std::vector<const TextColumn*> wanted(cell_of_[*std::max_element(columns.begin(), columns.end())] + 1);
  for (const std::size_t column : columns) {
    wanted[cell_of_[column]] = &columns_[cell_of_[column]];
  }

  const char separator = index_.dialect().separator;
  std::vector<double> numbers(wanted.size());
  TextCursor cursor = index_.seek(first);
  for (auto next = out.begin(); next != out.end() && cursor.find_record();) {
    std::size_t cells = 0;
    bool has_more = true;
    for (; has_more && cells < wanted.size(); ++cells) {
      if (wanted[cells] != nullptr) {
        numbers[cells] = take_number(cursor, *wanted[cells], separator);
      } else {
        cursor.take_cell();
      }
      has_more = cursor.next_cell();
    }
    if (has_more) cursor.skip_cells();
    for (const std::size_t column : columns) {
      const std::size_t cell = cell_of_[column];
      *next++ = cell < cells ? numbers[cell] : not_a_number;
    }
  }
}

}  // namespace nearglow
