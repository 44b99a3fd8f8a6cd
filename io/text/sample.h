#pragma once

#include <string_view>
#include <vector>

#include "io/text/cursor.h"

namespace nearglow {

enum class CellKind { missing, number, word };

struct SampleCell : RawCell {
  CellKind kind = CellKind::missing;
};

/// A line that is neither blank nor a comment: a title, a header or a record.
struct SampleLine {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<SampleCell> cells;

  std::size_t count(CellKind kind) const;
  /// The cells up to the last that is not empty.
  std::size_t filled_width() const;
  /// Whether it has numbers enough for a position.
  bool is_numeric() const { return count(CellKind::number) >= 2; }
};

/// The first lines of a text, split by one dialect, from which its layout is worked out.
struct TextSample {
  TextSample(std::string_view text, std::size_t offset, const Dialect& dialect);

  std::vector<SampleLine> lines;
  /// The usual number of cells: in the numeric lines, or in all lines if none is numeric.
  std::size_t width = 0;
  /// For each of `width` columns, whether its numbers outnumber its words.
  std::vector<bool> is_numeric;
};

}  // namespace nearglow
