#include "io/npy/python_literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "io/encoding.h"
#include "io/limits.h"

namespace nearglow {
namespace {

using Literal = PythonLiteral::Kind;

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
  PythonLiteral parse_value(int depth) {
    constexpr int deepest = 32;
    constexpr std::size_t most_values = 8 * max_columns;
    if (depth > deepest || ++values_ > most_values) fail("too many or too deeply nested values");
    PythonLiteral value = parse_opening();
    if (value.kind == Literal::string || value.kind == Literal::word) return value;

    const char closing = value.kind == Literal::tuple ? ')' : value.kind == Literal::list ? ']' : '}';
    while (!take(closing)) {
      value.items.push_back(parse_value(depth + 1));
      const bool is_key = value.kind == Literal::dictionary && value.items.size() % 2 == 1;
      if (!take(is_key ? ':' : ',') && !rest_.starts_with(closing)) fail("a missing comma, colon or bracket");
    }
    return value;
  }

 private:
  [[noreturn]] void fail(std::string_view fault) const {
    throw Error(fmt::format("its header has {} at {}", fault, rest_.empty() ? "its end" : excerpt(rest_)));
  }

  bool take(char wanted) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  char take_any() {
    if (rest_.empty()) fail("an unfinished string");
    const char next = rest_.front();
    rest_.remove_prefix(1);
    return next;
  }

  /// A whole string or word, or the opening bracket of anything else.
  PythonLiteral parse_opening() {
    if (take('(')) return {Literal::tuple};
    if (take('[')) return {Literal::list};
    if (take('{')) return {Literal::dictionary};
    if (rest_.starts_with("u'")) rest_.remove_prefix(1);  // Python 2 marks its Unicode strings.
    if (take('\'')) return {Literal::string, parse_string('\'')};
    if (take('"')) return {Literal::string, parse_string('"')};
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n,:)]}"));
    if (word.empty()) fail("no value");
    rest_.remove_prefix(word.size());
    return {Literal::word, std::string(word)};
  }

  std::string parse_string(char quote) {
    const std::string stops{quote, '\\'};
    std::string text;
    while (true) {
      const std::string_view plain = rest_.substr(0, rest_.find_first_of(stops));
      text += to_utf8(plain);
      rest_.remove_prefix(plain.size());
      if (take_any() == quote) return text;
      text += utf8_of(parse_escape());
    }
  }

  char32_t parse_escape() {
    const char letter = take_any();
    if (letter == 'n') return '\n';
    if (letter == 'r') return '\r';
    if (letter == 't') return '\t';
    const std::size_t length = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (length == 0) return static_cast<unsigned char>(letter);
    const std::string_view digits = rest_.substr(0, length);
    std::uint32_t code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
    if (static_cast<std::size_t>(end - digits.data()) != length) fail("a broken escape");
    rest_.remove_prefix(length);
    return code;
  }

  std::string_view rest_;
  std::size_t values_ = 0;
};

}  // namespace

const PythonLiteral& PythonLiteral::at(std::string_view key) const {
  for (std::size_t i = 0; kind == Literal::dictionary && i + 1 < items.size(); i += 2) {
    if (items[i].text == key) return items[i + 1];
  }
  throw Error(fmt::format("its header lacks \"{}\"", key));
}

PythonLiteral parse_python_literal(std::string_view text) {
  return Parser(text).parse_value(0);
}

}  // namespace nearglow
