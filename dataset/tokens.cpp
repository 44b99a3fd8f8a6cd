#include "dataset/tokens.h"

#include <fast_float/fast_float.h>

#include <array>
#include <cctype>

#include "dataset/column_names.h"
#include "dataset/filter_syntax_error.h"

namespace nearglow {
namespace {

bool is_in_word(char sign) {
  const auto byte = static_cast<unsigned char>(sign);
  return byte > 127 || std::isalnum(byte) != 0 || sign == '_' || sign == '.';
}

/// A quote inside the text is escaped by doubling it or with a backslash.
Token quoted_at(std::string_view filter, std::size_t begin) {
  const char quote = filter[begin];
  Token token{.kind = quote == '`' ? Token::column : Token::text, .begin = begin};
  for (std::size_t at = begin + 1; at < filter.size(); ++at) {
    const char next = at + 1 < filter.size() ? filter[at + 1] : '\0';
    if ((filter[at] == quote && next == quote) || (filter[at] == '\\' && (next == quote || next == '\\'))) {
      ++at;
    } else if (filter[at] == quote) {
      token.stop = at + 1;
      return token;
    }
    token.value += filter[at];
  }
  throw FilterSyntaxError("this quote is never closed", filter, begin, begin + 1);
}

/// A name may have a list's index in it, as in normal[2].
std::size_t end_of_word(std::string_view filter, std::size_t at) {
  const std::size_t begin = at;
  while (at < filter.size()) {
    const std::size_t close = filter.find_first_not_of("0123456789", at + 1);
    if (is_in_word(filter[at])) {
      ++at;
    } else if (at > begin && filter[at] == '[' && close < filter.size() && filter[close] == ']') {
      at = close + 1;
    } else {
      break;
    }
  }
  return at;
}

Token token_at(std::string_view filter, std::size_t begin) {
  const std::string_view rest = filter.substr(begin);
  const auto token = [&](Token::Kind kind, std::size_t stop, double amount = 0) {
    return Token{kind, std::string(filter.substr(begin, stop - begin)), amount, begin, stop};
  };
  if (rest[0] == '"' || rest[0] == '\'' || rest[0] == '`') return quoted_at(filter, begin);

  double amount = 0;
  const auto read =
      fast_float::from_chars(rest.data() + (rest[0] == '+' ? 1 : 0), rest.data() + rest.size(), amount);
  const auto stop = static_cast<std::size_t>(read.ptr - filter.data());
  // "inf" and "nan" may be names, and so may "2nd".
  const bool is_number =
      read.ec == std::errc{} && std::isalpha(static_cast<unsigned char>(filter[stop - 1])) == 0;
  if (is_number && end_of_word(filter, stop) == stop) return token(Token::number, stop, amount);
  if (is_in_word(rest[0])) return token(Token::word, end_of_word(filter, begin));

  for (const std::string_view sign : {"==", "!=", "<>", "<=", ">=", "&&", "||", "=", "<", ">", "&", "|", "!",
                                      "~", "(", ")", "[", "]", ","}) {
    if (rest.starts_with(sign)) return token(Token::sign, begin + sign.size());
  }
  throw FilterSyntaxError("unexpected character. A name with punctuation in it goes in backticks", filter,
                          begin, begin + 1);
}

}  // namespace

bool Token::is(std::string_view spelling) const {
  return (kind == sign || kind == word) && folded(value) == spelling;
}

std::vector<Token> tokens_of(std::string_view filter) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; (at = filter.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    at = tokens.emplace_back(token_at(filter, at)).stop;
  }
  tokens.push_back({.begin = filter.size(), .stop = filter.size()});
  return tokens;
}

}  // namespace nearglow
