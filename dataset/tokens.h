#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// One token of a filter expression. `begin` and `stop` are its byte offsets.
struct Token {
  enum Kind {
    word,    ///< A keyword or a column's name.
    column,  ///< A name in backticks.
    number,
    text,  ///< In quotes.
    sign,
    end
  };

  Kind kind = end;
  std::string value;  ///< Without its quotes.
  double amount = 0;  ///< The value of a number.
  std::size_t begin = 0;
  std::size_t stop = 0;

  /// Whether it is this operator or bracket, or this keyword in any case.
  bool is(std::string_view spelling) const;
};

/// The last token is an `end`. Throws a FilterSyntaxError.
std::vector<Token> tokens_of(std::string_view filter);

}  // namespace nearglow
