#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// Tokenises a PLY or PCD header: lines of words separated by white space.
class HeaderLines {
 public:
  explicit HeaderLines(std::string_view file);

  /// Moves to the next line that has any words. False at the end of the file.
  /// Throws an Error if the header grows past its limit.
  bool next();

  /// The first word, in lower case.
  const std::string& keyword() const { return keyword_; }
  /// The words after the first.
  const std::vector<std::string_view>& values() const { return values_; }
  /// The offset of the next line, or of the data once the header has been read.
  std::size_t offset() const { return offset_; }

  /// Reads a whole number, or else fails.
  std::uint64_t count_in(std::string_view word) const;
  /// Throws an Error that gives the line's number and `fault`, such as "has no name".
  [[noreturn]] void fail(std::string_view fault) const;

 private:
  void read_words(std::string_view line);

  std::string_view file_;
  /// LF, unless lines end in CR alone. Accepting both could swallow the first byte of binary data.
  char line_end_ = '\n';
  std::size_t offset_ = 0;
  std::uint64_t line_ = 0;
  std::string keyword_;
  std::vector<std::string_view> values_;
};

}  // namespace nearglow
