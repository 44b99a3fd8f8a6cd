#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/file_bytes.h"
#include "io/limits.h"

namespace nearglow {

/// One value of a parsed record. Values are listed depth first, so those that a container holds follow it.
struct JsonValue {
  enum class Kind : std::uint8_t { null, boolean, number, string, list, object };

  Kind kind = Kind::null;
  std::uint32_t size = 1;  ///< How many values it is, with all that it holds.
  std::string_view key;    ///< If it is a member of an object.
  std::string_view text;   ///< A string's characters. For any other kind, as the file has it.

  bool is_container() const { return kind >= Kind::list; }

  /// What it holds runs from `first()` to `end()`, where each one's `end()` is the next.
  const JsonValue* first() const { return this + 1; }
  const JsonValue* end() const { return this + size; }

  /// The member with that key, or else a null.
  const JsonValue& operator[](std::string_view wanted) const;
  bool is_null() const { return kind == Kind::null; }
  bool is(std::string_view word) const { return kind == Kind::string && text == word; }
};

/// Why a value could not be parsed.
struct JsonFault {
  enum class Cause { syntax, cut_short, too_long };

  Cause cause = Cause::syntax;
  std::size_t offset = 0;
  std::string_view what;  ///< For a syntax error.

  /// Throws an Error that gives the line.
  [[noreturn]] void raise(const FileBytes& file) const;
};

/// Parses one record at a time, with RapidJSON. NaN and Infinity are numbers, as Python writes them.
class JsonParser {
 public:
  /// It reads at least `step_bytes` at a time. `file` must outlive it.
  JsonParser(const FileBytes& file, std::size_t step_bytes) : file_(&file), step_bytes_(step_bytes) {}

  /// Passes what may lie between records: white space, commas and the record separator of RFC 7464.
  std::size_t skip_gap(std::size_t offset);

  /// The byte at `offset`, which must lie in the file.
  char at(std::size_t offset);

  /// Parses the value that starts at `offset`. If that fails, `value()` has what came before the fault.
  std::optional<JsonFault> parse(std::size_t offset, std::size_t most_bytes = max_line_bytes);

  /// These are valid until the next call of any other function.
  const JsonValue& value() const { return values_.front(); }
  std::size_t end_offset() const { return end_; }
  /// Where a container of the last value starts.
  std::size_t offset_of(const JsonValue& container) const {
    return begin_ + (container.text.data() - held_.view.data());
  }

 private:
  void move_to(std::size_t offset, std::size_t count);

  const FileBytes* file_;
  std::size_t step_bytes_;
  std::size_t begin_ = 0;
  HeldBytes held_;
  std::string copy_;     ///< Of the held bytes. Strings are unescaped in place.
  std::size_t end_ = 0;  ///< Of what has been parsed, and so may have changed in the copy.
  std::vector<JsonValue> values_;
};

}  // namespace nearglow
