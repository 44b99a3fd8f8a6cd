#include "io/text/table.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "dataset/column_names.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

double number_in(std::string_view cell, const TextColumn& column) {
  std::optional<double> number = parse_number(cell, column.decimal);
  if (!number && column.takes_either_mark) number = parse_number(cell, other_mark(column.decimal));
  return number.value_or(not_a_number);
}

/// Clinger's fast path: reads up to 15 digits, with or without a decimal mark, and returns their end or null.
/// The digits and the power of ten are both exact, so one division rounds correctly. It may read 17 bytes.
const char* read_short_decimal(const char* start, char decimal, double& number) {
  static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  const char* at = start;
  std::int64_t digits = 0;
  const auto take_digits = [&](const char* end) {
    for (; at < end && static_cast<unsigned char>(*at - '0') < 10; ++at) {
      digits = 10 * digits + (*at - '0');
    }
  };
  take_digits(start + 15);
  if (at == start) return nullptr;
  const char* const fraction = *at == decimal ? ++at : at;
  take_digits(fraction[-1] == decimal ? start + 16 : at);
  number = static_cast<double>(digits) / powers[at - fraction];
  return at;
}

/// Most cells are plain numbers, and parsing one in place also finds its end. The sign is applied without a
/// branch, since it is unpredictable. `may_be_short` turns false once the fast path has failed, so that long
/// numbers are not parsed twice.
double take_number(TextCursor& cursor, const TextColumn& column, char separator, bool& may_be_short) {
  cursor.skip_padding();
  const std::string_view rest = cursor.rest();
  if (!rest.empty() && column.decimal != separator) {
    const int sign_bytes = rest.front() == '-' ? 1 : 0;
    const fast_float::parse_options options(fast_float::chars_format::general, column.decimal);
    double magnitude = 0;
    if (may_be_short && rest.size() > 18) {
      const char* end = read_short_decimal(rest.data() + sign_bytes, column.decimal, magnitude);
      if (end != nullptr && cursor.end_cell_at(end)) return magnitude * (1 - 2 * sign_bytes);
      may_be_short = end == nullptr;
    }
    const auto result = fast_float::from_chars_advanced(rest.data() + sign_bytes, rest.data() + rest.size(),
                                                        magnitude, options);
    if (result.ec == std::errc{} && !std::signbit(magnitude) && cursor.end_cell_at(result.ptr))
      return magnitude * (1 - 2 * sign_bytes);
  }
  return number_in(cursor.take_cell().text, column);
}

}  // namespace

TextTable::TextTable(TextIndex index, std::vector<TextColumn> columns)
    : index_(std::move(index)), columns_(std::move(columns)) {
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
  auto next = out.begin();
  index_.for_each_record(first, out.size() / columns.size(), [&](TextCursor& cursor) {
    std::size_t cells = 0;
    bool has_more = true;
    for (; has_more && cells < raw.size(); has_more = cursor.next_cell()) {
      raw[cells++] = cursor.take_cell();
    }
    if (has_more) cursor.skip_cells();
    for (const std::size_t column : columns) {
      *next++ = cell_of_[column] < cells ? raw[cell_of_[column]].decoded() : std::string();
    }
  });
}

void TextTable::read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const {
  if (out.empty()) return;
  std::vector<const TextColumn*> wanted(cell_of_[*std::max_element(columns.begin(), columns.end())] + 1);
  for (const std::size_t column : columns) {
    wanted[cell_of_[column]] = &columns_[cell_of_[column]];
  }

  const char separator = index_.dialect().separator;
  std::vector<double> numbers(wanted.size());
  bool may_be_short = true;
  auto next = out.begin();
  index_.for_each_record(first, out.size() / columns.size(), [&](TextCursor& cursor) {
    std::size_t cells = 0;
    bool has_more = true;
    for (; has_more && cells < wanted.size(); ++cells) {
      if (wanted[cells] != nullptr) {
        numbers[cells] = take_number(cursor, *wanted[cells], separator, may_be_short);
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
  });
}

}  // namespace nearglow
