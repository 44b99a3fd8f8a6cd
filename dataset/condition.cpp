#include "dataset/condition.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/filter_syntax_error.h"
#include "dataset/number.h"
#include "dataset/tokens.h"

namespace nearglow {
namespace {

/// The orderings that a comparison operator accepts: one for each of its characters. 0 for any other token.
int orders_for(const Token& token) {
  if (token.kind != Token::sign) return 0;
  if (token.is("!=")) return Condition::less | Condition::greater;
  const auto bit = [&](char sign, int order) {
    return token.value.find(sign) != std::string::npos ? order : 0;
  };
  return bit('<', Condition::less) | bit('=', Condition::equal) | bit('>', Condition::greater);
}

Condition joined(Condition::Kind kind, std::vector<Condition> parts) {
  if (parts.size() == 1 && kind != Condition::none) return std::move(parts.front());
  return {.kind = kind, .parts = std::move(parts)};
}

Condition negated_if(bool negates, Condition condition) {
  std::vector<Condition> parts;
  parts.push_back(std::move(condition));
  return joined(negates ? Condition::none : Condition::all, std::move(parts));
}

// NOLINTBEGIN(misc-no-recursion): the grammar nests, to a depth that is limited.
class Parser {
 public:
  Parser(std::string_view filter, const Table& table)
      : filter_(filter), table_(table), tokens_(tokens_of(filter)) {}

  Condition whole() {
    Condition condition = disjunction(0);
    if (next().kind != Token::end)
      fail(next(),
           next().is(")") ? "this closing bracket has no opening one" : R"("and" or "or" must come here)");
    return condition;
  }

 private:
  const Token& next() const { return tokens_[at_]; }

  bool take(std::initializer_list<std::string_view> spellings) {
    const bool found =
        std::ranges::any_of(spellings, [&](std::string_view spelling) { return next().is(spelling); });
    if (found) ++at_;
    return found;
  }

  [[noreturn]] void fail(const Token& token, const std::string& message) const {
    throw FilterSyntaxError(message, filter_, token.begin, token.stop);
  }

  Condition disjunction(int depth) {
    std::vector<Condition> parts;
    do {
      parts.push_back(conjunction(depth));
    } while (take({"or", "||", "|"}));
    return joined(Condition::any, std::move(parts));
  }

  Condition conjunction(int depth) {
    std::vector<Condition> parts;
    do {
      parts.push_back(term(depth));
    } while (take({"and", "&&", "&"}));
    return joined(Condition::all, std::move(parts));
  }

  Condition term(int depth) {
    const Token& first = next();
    if (depth > 100) fail(first, "this is nested more than 100 deep");
    if (take({"not", "!"})) return negated_if(true, term(depth + 1));
    if (!take({"("})) return test();
    Condition inside = disjunction(depth + 1);
    if (take({")"})) return inside;
    if (next().kind == Token::end) fail(first, "this bracket is never closed");
    fail(next(), R"("and", "or" or a closing bracket must come here)");
  }

  const Token& operand() {
    const bool is_keyword = next().is("and") || next().is("or");
    if (next().kind == Token::sign || next().kind == Token::end || is_keyword)
      fail(next(), "a column, a number or text in quotes must come here");
    return tokens_[at_++];
  }

  Condition test() {
    const Token* left = &operand();
    if (take({"is"})) {
      const bool negates = take({"not"});
      if (!take({"missing", "null"})) fail(next(), R"("missing" must come here)");
      return negated_if(negates, {.kind = Condition::missing, .left = column_for(*left)});
    }
    const bool negates = take({"not"});
    if (take({"in"})) return negated_if(negates, membership(*left));
    if (take({"contains", "~"})) {
      const Condition::Operand column = column_for(*left);
      const Token& part = operand();
      if (!is_literal(part)) fail(part, "the text to look for goes in quotes");
      return negated_if(negates, {.kind = Condition::contains, .left = column, .right = part.value});
    }
    if (negates || orders_for(next()) == 0) {
      fail(next(), next().kind == Token::word && left->kind == Token::word
                       ? "a comparison must come here. A name with spaces goes in backticks"
                       : "a comparison must come here, such as ==, <, contains or in");
    }
    // A chain, such as 0 < x <= 5.
    std::vector<Condition> parts;
    while (const int orders = orders_for(next())) {
      ++at_;
      const Token* right = &operand();
      parts.push_back(comparison(*left, orders, *right));
      left = right;
    }
    return joined(Condition::all, std::move(parts));
  }

  Condition membership(const Token& left) {
    if (!take({"(", "["})) fail(next(), "a list in brackets must come here, such as (1, 2)");
    std::vector<Condition> parts;
    do {
      parts.push_back(comparison(left, Condition::equal, operand()));
    } while (take({","}));
    if (!take({")", "]"})) fail(next(), "a comma or a closing bracket must come here");
    return joined(Condition::any, std::move(parts));
  }

  static bool is_literal(const Token& token) {
    return token.kind == Token::number || token.kind == Token::text;
  }

  Condition::Operand column_for(const Token& token, bool may_be_text = false) const {
    const auto is_row = [](const std::string& name) { return folded(name) == "row"; };
    if (is_row(token.value) && std::ranges::none_of(table_.names(), is_row)) return Condition::RowNumber{};
    try {
      return Condition::Column{column_named(table_.names(), token.value)};
    } catch (const Error& error) {
      fail(token, error.what() +
                      std::string(may_be_text && token.kind == Token::word ? ". Text goes in quotes" : ""));
    }
  }

  /// Null for anything but a column.
  const ColumnSample* sample_of(const Condition::Operand& operand) {
    const auto* column = std::get_if<Condition::Column>(&operand);
    if (column == nullptr) return nullptr;
    if (!samples_.contains(column->index)) samples_[column->index] = sample_column(table_, column->index);
    return &samples_[column->index];
  }

  /// Rounds a literal to the column's precision, so that it equals a value displayed with the same digits.
  static Condition::Number number_for(const Token& token, const ColumnSample* column) {
    if (column != nullptr && column->is_float32 && std::abs(token.amount) < 1e38)
      return {static_cast<float>(token.amount)};
    return {token.amount, rounding_remainder(token.value)};
  }

  /// Whether quoted text should have been a number: it matches no sampled cell, and either the column has the
  /// same value written differently or it holds no text at all.
  bool is_meant_as_a_number(const std::string& text, std::size_t column, const ColumnSample& sample) const {
    if (text.empty() || sample.is_time || sample.numbers.empty()) return false;
    const std::vector<Cell> cells = cells_in(table_, {&column, 1}, sample_rows(table_));
    if (std::ranges::any_of(cells, [&](const Cell& cell) { return text_of(cell) == text; })) return false;
    if (const std::optional<double> number = parse_number(text, '.'))
      return std::ranges::count(sample.numbers, *number) > 0;
    return std::ranges::none_of(cells,
                                [](const Cell& cell) { return std::holds_alternative<std::string>(cell); });
  }

  Condition comparison(const Token& left, int orders, const Token& right) {
    if (is_literal(left) && !is_literal(right)) {
      const int mirrored =
          (orders & Condition::equal) | (orders & Condition::less) << 2 | (orders & Condition::greater) >> 2;
      return comparison(right, mirrored, left);
    }
    // If both sides are literals, the first may be a column name in the wrong kind of quotes.
    if (left.kind == Token::number)
      fail(left, "one side of a comparison must be a column. A column's number goes in backticks");
    Condition condition{.kind = Condition::compares_numbers, .left = column_for(left), .accepted = orders};
    const ColumnSample* sample = sample_of(condition.left);
    const auto is_text = [](const ColumnSample* of) {
      return of != nullptr && of->numbers.empty() && of->texts > 0;
    };

    if (right.kind == Token::number) {
      if (is_text(sample) || (sample != nullptr && sample->is_time))
        fail(right, fmt::format("\"{}\" holds text, so this must be text in quotes", left.value));
      condition.right = number_for(right, sample);
    } else if (right.kind == Token::text) {
      if (sample != nullptr &&
          is_meant_as_a_number(right.value, std::get<Condition::Column>(condition.left).index, *sample))
        fail(right, fmt::format(R"("{}" holds numbers, so this must be one, with no quotes)", left.value));
      condition.kind = Condition::compares_text;
      condition.right = right.value;
    } else {
      condition.right = column_for(right, true);
      if (is_text(sample) || is_text(sample_of(condition.right))) condition.kind = Condition::compares_text;
    }
    return condition;
  }

  std::string_view filter_;
  const Table& table_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::map<std::size_t, ColumnSample> samples_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

double rounding_remainder(const Cell& cell) {
  const auto remainder_of = [](auto integer) {
    const auto low = integer % 4096;  // Without its low 12 bits, the integer fits a double.
    return static_cast<double>(integer - low) - static_cast<double>(integer) + static_cast<double>(low);
  };
  const auto* text = std::get_if<std::string>(&cell);
  const Cell value = text != nullptr ? integer_in(*text).value_or(Cell()) : cell;
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return remainder_of(*integer);
  if (const auto* integer = std::get_if<std::uint64_t>(&value)) return remainder_of(*integer);
  return 0;
}

Condition parse_condition(std::string_view filter, const Table& table) {
  return Parser(filter, table).whole();
}

}  // namespace nearglow
