#include "dataset/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "core/text.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

struct Spelling {
  std::string_view bytes;
  char plain;
};

/// Minus signs, spaces and apostrophes beyond ASCII, in UTF-8 and then in Windows-1252.
constexpr std::array<Spelling, 10> spellings{{{"\u2212", '-'},
                                              {"\u2013", '-'},
                                              {"\u00A0", ' '},
                                              {"\u202F", ' '},
                                              {"\u2009", ' '},
                                              {"\u2019", '\''},
                                              {"\uFEFF", ' '},
                                              {"\x96", '-'},
                                              {"\xA0", ' '},
                                              {"\x92", '\''}}};

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// The first character of `text` and its ASCII equivalent, if it can be part of a number.
std::optional<Spelling> first_spelling(std::string_view text) {
  constexpr std::string_view kept = "+-.,'() eE";
  const char first = text.front();
  if (is_digit(first) || kept.find(first) != std::string_view::npos)
    return Spelling{text.substr(0, 1), first};
  if (first == 'D' || first == 'd') return Spelling{text.substr(0, 1), 'e'};  // Fortran's exponent.
  if (first == '\t' || first == '\0') return Spelling{text.substr(0, 1), ' '};
  if (static_cast<unsigned char>(first) < 0x80) return std::nullopt;
  if (text.size() >= 3 && text.starts_with("\xEF\xBC")) {  // Full-width forms, in ASCII's order.
    return Spelling{text.substr(0, 3), static_cast<char>(' ' + (text[2] & 0x3F))};
  }
  const auto* found =
      std::ranges::find_if(spellings, [&](const Spelling& known) { return text.starts_with(known.bytes); });
  return found == spellings.end() ? std::nullopt : std::optional(*found);
}

/// The cell in ASCII without padding. Empty if it has a character that no number has.
std::string in_ascii(std::string_view cell) {
  std::string text;
  while (!cell.empty()) {
    const std::optional<Spelling> spelling = first_spelling(cell);
    if (!spelling) return {};
    if (spelling->plain != ' ' || !text.empty()) text += spelling->plain;
    cell.remove_prefix(spelling->bytes.size());
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

/// Removes the sign of "+1", "-1", "1-" or "(1)", and returns it as 1 or -1.
double take_sign(std::string& text) {
  const bool in_brackets = text.starts_with('(') && text.ends_with(')');
  const bool leads = text.starts_with('+') || text.starts_with('-');
  const bool trails = !leads && text.ends_with('-');
  const bool is_negative = in_brackets || trails || text.starts_with('-');
  if (in_brackets || trails) text.pop_back();
  if (in_brackets || leads) text.erase(0, 1);
  return is_negative ? -1 : 1;
}

/// Removes the thousands separators from "1,234,567" or the Indian "12,34,567". Misplaced ones stay, so that
/// parsing fails.
void ungroup(std::string& text, char decimal) {
  const auto digits_from = [&](std::size_t at) {
    const std::string_view rest = std::string_view(text).substr(at);
    return static_cast<std::size_t>(std::ranges::find_if_not(rest, is_digit) - rest.begin());
  };
  std::size_t end = digits_from(0);
  if (end == 0 || end > 3 || end == text.size() || text.front() == '0') return;
  const char mark = text[end];
  if (mark != other_mark(decimal) && mark != ' ' && mark != '\'') return;

  std::size_t group = 0;
  for (; end < text.size() && text[end] == mark; end += 1 + group) {
    group = digits_from(end + 1);
    if (group != 3 && !(group == 2 && mark == ',')) return;
  }
  if (group != 3) return;
  const auto whole_end = text.begin() + static_cast<std::ptrdiff_t>(end);
  text.erase(std::remove(text.begin(), whole_end, mark), whole_end);
}

std::optional<double> parse_plain(std::string_view text, char decimal) {
  double number = 0;
  const char* const end = text.data() + text.size();
  const fast_float::parse_options options(fast_float::chars_format::general, decimal);
  const auto result = fast_float::from_chars_advanced(text.data(), end, number, options);
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return std::nullopt;
  return number;
}

}  // namespace

std::optional<double> parse_number(std::string_view cell, char decimal) {
  if (const std::optional<double> plain = parse_plain(cell, decimal)) return plain;
  std::string text = in_ascii(cell);
  const double sign = take_sign(text);
  if (text.empty() || text.starts_with('-')) return std::nullopt;
  ungroup(text, decimal);
  const std::optional<double> magnitude = parse_plain(text, decimal);
  return magnitude ? std::optional(sign * *magnitude) : std::nullopt;
}

double plain_number(std::string_view text) {
  double number = 0;
  const auto read = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  return read.ec == std::errc{} && read.ptr == text.data() + text.size() ? number : not_a_number;
}

std::vector<double> parse_numbers(std::string_view text, std::string_view separators) {
  std::vector<double> numbers;
  for (const std::string& part : split(text, separators)) {
    numbers.push_back(plain_number(part.substr(part.starts_with('+') ? 1 : 0)));
    if (!std::isfinite(numbers.back())) return {};
  }
  return numbers;
}

bool is_number(std::string_view cell) {
  std::optional<double> number = parse_number(cell, '.');
  if (!number) number = parse_number(cell, ',');
  return number && std::isfinite(*number);
}

bool is_missing(std::string_view cell) {
  constexpr auto usual = std::to_array<std::string_view>(
      {"",        "-",       "--",    "\u2013", "\u2014",   ".",         "?",     "na",  "n/a",
       "n.a.",    "<na>",    "nan",   "-nan",   "nat",      "null",      "none",  "nil", "missing",
       "\\n",     "inf",     "+inf",  "-inf",   "infinity", "-infinity", "#n/a",  "#na", "#nv",
       "#div/0!", "#value!", "#ref!", "#num!",  "#name?",   "#null!",    "#wert!"});
  constexpr std::size_t longest_bytes = 16;
  return cell.size() <= longest_bytes && std::find(usual.begin(), usual.end(), folded(cell)) != usual.end();
}

}  // namespace nearglow
