#include "dataset/condition.h"

#include <algorithm>

#include "dataset/comparison.h"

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

/// Merges alternatives that test one column for equality, so that a row takes one binary search in place of
/// a comparison for each.
std::vector<Condition> with_equalities_merged(std::vector<Condition> parts) {
  std::vector<Condition> merged;
  for (Condition& part : parts) {
    const auto* number = std::get_if<ExactNumber>(&part.right);
    const auto* text = std::get_if<std::string>(&part.right);
    const bool compares = part.kind == Condition::compares_numbers || part.kind == Condition::compares_text;
    if (!compares || part.accepted != Condition::equal || (number == nullptr && text == nullptr)) {
      merged.push_back(std::move(part));
      continue;
    }
    const Condition::Kind kind = number != nullptr ? Condition::among_numbers : Condition::among_texts;
    auto list = std::ranges::find_if(merged, [&](const Condition& other) {
      return other.kind == kind && other.left == part.left && other.by_wall_clock == part.by_wall_clock;
    });
    if (list == merged.end())
      list = merged.insert(list, {.kind = kind, .left = part.left, .by_wall_clock = part.by_wall_clock});
    number != nullptr ? list->numbers.push_back(*number) : list->texts.push_back(*text);
  }
  for (Condition& list : merged) {
    std::sort(list.numbers.begin(), list.numbers.end());
    std::ranges::sort(list.texts);
  }
  return merged;
}

Condition joined(Condition::Kind kind, std::vector<Condition> parts) {
  if (kind == Condition::any && parts.size() > 1) parts = with_equalities_merged(std::move(parts));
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
      : table_(table), binder_(filter, table), tokens_(tokens_of(filter)) {}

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
    binder_.fail(token, message);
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
      return negated_if(negates, {.kind = Condition::missing, .left = binder_.column_for(*left)});
    }
    const bool negates = take({"not"});
    if (take({"in"})) return negated_if(negates, membership(*left));
    if (take({"contains", "~"})) {
      const Condition::Operand column = binder_.column_for(*left);
      const Token& part = operand();
      if (!binder_.is_literal(part)) fail(part, "the text to look for goes in quotes");
      return negated_if(negates, {.kind = Condition::contains, .left = column, .right = part.value});
    }
    if (negates || orders_for(next()) == 0) {
      if (std::optional<Condition> truth = negates ? std::nullopt : binder_.truth_of(*left))
        return std::move(*truth);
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

  /// With ordered categories, < and > give a list of those that come before or after.
  Condition comparison(const Token& left, int orders, const Token& right) {
    Condition plain = binder_.comparison(left, orders, right);
    const auto* on_left = std::get_if<Condition::Column>(&plain.left);
    const auto* column = on_left != nullptr ? on_left : std::get_if<Condition::Column>(&plain.right);
    const bool is_flipped = binder_.is_literal(left);
    const bool has_direction = ((orders & Condition::less) != 0) != ((orders & Condition::greater) != 0);
    if (column == nullptr || !has_direction || is_flipped == binder_.is_literal(right)) return plain;
    const ColumnInfo info = table_.info(column->index);
    if (!info.is_ordered) return plain;

    const Token& name = is_flipped ? left : right;
    const std::vector<DeclaredCategory>& categories = *info.categories;
    const auto named = std::ranges::find(categories, name.value, &DeclaredCategory::value);
    if (named == categories.end()) fail(name, "this is none of the column's ordered categories");
    Condition among{.kind = Condition::among_texts, .left = *column};
    for (auto category = categories.begin(); category != categories.end(); ++category) {
      const int order = category == named                  ? Condition::equal
                        : (category < named) != is_flipped ? Condition::less
                                                           : Condition::greater;
      if ((orders & order) != 0) among.texts.push_back(category->value);
    }
    std::ranges::sort(among.texts);
    return among;
  }

  Condition membership(const Token& left) {
    if (!take({"(", "["})) fail(next(), "a list in brackets must come here, such as (1, 2)");
    std::vector<Condition> parts;
    do {
      parts.push_back(binder_.comparison(left, Condition::equal, operand(), /*is_in_list=*/true));
    } while (take({","}));
    if (!take({")", "]"})) fail(next(), "a comma or a closing bracket must come here");
    return joined(Condition::any, std::move(parts));
  }

  const Table& table_;
  ComparisonBinder binder_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Condition parse_condition(std::string_view filter, const Table& table) {
  return Parser(filter, table).whole();
}

}  // namespace nearglow
