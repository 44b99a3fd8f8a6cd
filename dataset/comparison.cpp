#include "dataset/comparison.h"

#include <fmt/core.h>

#include <algorithm>

#include "dataset/column_names.h"
#include "dataset/filter_syntax_error.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

std::string number_wanted(const Token& column) {
  return fmt::format(R"("{}" holds numbers, so this must be one, with no quotes)", column.value);
}

std::string time_wanted(const Token& column, const TimeType& type) {
  return fmt::format(R"("{}" holds times, so this must be one in quotes, such as "{}")", column.value,
                     type.kind == TimeType::Kind::time_of_day ? "09:30:00" : "2024-01-31");
}

/// Whether text starts as an ISO time does, as "2024-03" does, and so sorts among those by its bytes.
bool starts_like_time(std::string_view text, TimeType::Kind kind) {
  const std::string_view form = kind == TimeType::Kind::time_of_day ? "00:00:00" : "0000-00-00 00:00:00";
  const auto fits = [](char sign, char wanted) {
    return wanted == '0' ? sign >= '0' && sign <= '9' : sign == wanted || (wanted == ' ' && sign == 'T');
  };
  const std::size_t size = std::min(text.size(), form.size());
  return std::ranges::equal(text.substr(0, size), form.substr(0, size), fits);
}

}  // namespace

void ComparisonBinder::fail(const Token& token, const std::string& message) const {
  throw FilterSyntaxError(message, filter_, token.begin, token.stop);
}

Condition::Operand ComparisonBinder::column_for(const Token& token, bool may_be_text) const {
  const auto is_row = [](const std::string& name) { return folded(name) == "row"; };
  if (is_row(token.value) && std::ranges::none_of(table_.names(), is_row)) return Condition::RowNumber{};
  try {
    return Condition::Column{column_named(table_.names(), token.value)};
  } catch (const Error& error) {
    fail(token,
         error.what() + std::string(may_be_text && token.kind == Token::word ? ". Text goes in quotes" : ""));
  }
}

bool ComparisonBinder::is_literal(const Token& token) const {
  if (token.kind != Token::word) return token.kind == Token::number || token.kind == Token::text;
  return boolean_in(token.value) && std::ranges::count(table_.names(), folded(token.value), folded) == 0;
}

const ComparisonBinder::Known& ComparisonBinder::known(const Condition::Operand& operand) {
  const auto* column = std::get_if<Condition::Column>(&operand);
  if (column == nullptr) return row_numbers_;
  const auto [entry, is_new] = known_.try_emplace(column->index);
  Known& values = entry->second;
  if (!is_new) return values;
  // A gene holds numbers, and a sample of it would read most of a sparse matrix.
  if (const ColumnInfo info = table_.info(column->index); info.is_on_request)
    return values = {info, {.numbers = {0}}};
  values = {table_.info(column->index), sample_column(table_, column->index)};
  std::ranges::sort(values.sample.numbers);
  for (const Cell& cell : cells_in(table_, {&column->index, 1}, sample_rows(table_))) {
    values.has_strings = values.has_strings || std::holds_alternative<std::string>(cell);
    values.texts.insert(text_of(cell));
  }
  return values;
}

ExactNumber ComparisonBinder::number_for(const Token& column, const Known& values,
                                         const Token& literal) const {
  if (values.info.time && values.info.storage == ColumnInfo::Storage::text)
    fail(literal, time_wanted(column, *values.info.time));
  if (values.is_text())
    fail(literal, fmt::format(R"("{}" holds text, so this must be text in quotes)", column.value));
  if (const std::optional<bool> truth = boolean_in(literal.value)) {
    if (!std::ranges::all_of(values.sample.numbers, [](double number) { return number == 0 || number == 1; }))
      fail(literal,
           fmt::format(R"("{}" holds numbers other than 0 and 1, so this must be a number)", column.value));
    return {*truth ? 1.0 : 0.0};
  }
  // Rounded to the column's precision, so that it equals a value displayed with the same digits.
  if (values.info.storage == ColumnInfo::Storage::float32 && std::abs(literal.amount) < 1e38)
    return {static_cast<float>(literal.amount)};
  return exact_number(literal.amount, literal.value, {});
}

/// Quoted text stands for a number if it is a time or a truth value, and so are the column's values.
void ComparisonBinder::bind_text(const Token& column, const Known& values, const Token& literal,
                                 Condition& condition) const {
  const ColumnInfo& info = values.info;
  const std::string& text = literal.value;
  const auto stand_for = [&](ExactNumber number) {
    condition.right = number;
    if (info.is_inferred) condition.quoted = text;
  };
  if (const std::optional<bool> truth = boolean_in(text); truth && info.is_boolean)
    return stand_for({*truth ? 1.0 : 0.0});

  if (info.time && !text.empty()) {
    const std::optional<ParsedTime> time = parse_time(text);
    constexpr TimeType::Kind clock = TimeType::Kind::time_of_day;
    if (time ? (time->kind == clock) != (info.time->kind == clock)
             : info.storage != ColumnInfo::Storage::text)
      fail(literal, time_wanted(column, *info.time));
    // Beside text with offsets from UTC, a time without one means the time as it is written there.
    condition.by_wall_clock = time && !time->has_zone && info.is_inferred && info.time->is_utc;
    if (time && !condition.by_wall_clock) return stand_for(info.time->unit.ticks_at(time->instant));
  } else if (!text.empty() && !values.sample.numbers.empty() && !values.texts.contains(text)) {
    // No sampled cell has this text. It was meant as a number if the column has the same value written
    // differently, or holds no text at all.
    const std::optional<double> number = parse_number(text, '.');
    if (number ? std::ranges::binary_search(values.sample.numbers, *number) : !values.has_strings)
      fail(literal, number_wanted(column));
  }
  condition.kind = Condition::compares_text;
  condition.right = condition.by_wall_clock ? wall_clock_text(text) : text;
  if (((condition.accepted & Condition::less) != 0) != ((condition.accepted & Condition::greater) != 0))
    check_order(column, values, literal);
}

void ComparisonBinder::check_order(const Token& column, const Known& values, const Token& literal) const {
  const std::string& text = literal.value;
  if (const std::optional<TimeType>& time = values.info.time) {
    if (!starts_like_time(text, time->kind)) fail(literal, time_wanted(column, *time));
    return;
  }
  // Codes of one length, such as postcodes, sort as their numbers do.
  const auto sorts_wrongly = [&](const std::string& cell) {
    return is_number(cell) && !(is_count(cell) && is_count(text) && cell.size() == text.size());
  };
  if (values.sample.holds_numbers() && !values.sample.has_codes && is_number(text) &&
      std::ranges::any_of(values.texts, sorts_wrongly))
    fail(literal, number_wanted(column));
}

// NOLINTNEXTLINE(misc-no-recursion): once, to swap the sides.
Condition ComparisonBinder::comparison(const Token& left, int orders, const Token& right, bool is_in_list) {
  if (is_literal(left) && !is_literal(right)) {
    const int mirrored =
        (orders & Condition::equal) | (orders & Condition::less) << 2 | (orders & Condition::greater) >> 2;
    return comparison(right, mirrored, left);
  }
  // If both sides are literals, the first may be a column name in the wrong kind of quotes.
  if (left.kind == Token::number)
    fail(left, "one side of a comparison must be a column. A column's number goes in backticks");
  Condition condition{.kind = Condition::compares_numbers, .left = column_for(left), .accepted = orders};
  const Known& values = known(condition.left);

  if (right.kind == Token::text) {
    const bool is_other_word =
        !right.value.empty() && !boolean_in(right.value) && !values.texts.contains(right.value);
    if (values.info.is_boolean && values.sample.texts == 0 && is_other_word && !is_in_list)
      fail(right, fmt::format(R"("{}" is true or false, so this must be one of those)", left.value));
    bind_text(left, values, right, condition);
  } else if (is_literal(right)) {
    condition.right = number_for(left, values, right);
  } else {
    condition.right = column_for(right, true);
    if (values.is_text() || known(condition.right).is_text()) condition.kind = Condition::compares_text;
  }
  return condition;
}

std::optional<Condition> ComparisonBinder::truth_of(const Token& token) const {
  const auto found = std::ranges::find(table_.names(), folded(token.value), folded);
  if (is_literal(token) || found == table_.names().end()) return std::nullopt;
  const Condition::Operand column = column_for(token);
  if (!table_.info(std::get<Condition::Column>(column).index).is_boolean) return std::nullopt;
  return Condition{.kind = Condition::compares_numbers, .left = column, .right = ExactNumber{1}};
}

}  // namespace nearglow
