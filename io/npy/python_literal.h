#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// A value written in Python's syntax, as far as NPY headers use it.
struct PythonLiteral {
  enum class Kind { string, word, tuple, list, dictionary };

  Kind kind = Kind::word;
  std::string text;                  ///< A string in UTF-8, or a word such as 12 or True.
  std::vector<PythonLiteral> items;  ///< A dictionary's keys and values alternate.

  /// A dictionary's value for `key`. Throws an Error if there is none.
  const PythonLiteral& at(std::string_view key) const;
};

/// Parses the literal that `text` starts with. Throws an Error that locates any syntax error.
PythonLiteral parse_python_literal(std::string_view text);

}  // namespace nearglow
