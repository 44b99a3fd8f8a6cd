#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/positions.h"
#include "core/progress_range.h"
#include "io/text/cursor.h"

namespace nearglow {

/// A sparse index of a text's records. It keeps a checkpoint every few kilobytes and scans forward from
/// there, so it takes a thousandth of the text's memory.
class TextIndex {
 public:
  /// Records with filled cells beyond the expected columns.
  struct Overlong {
    Row rows = 0;
    std::size_t first_offset = 0;
  };

  struct Checkpoint {
    std::size_t offset;
    Row row;
  };

  /// Indexes the records from the line at `body_offset` on. Ranks that open a file together each scan a part.
  /// Throws an Error for a record that is too long or too wide.
  TextIndex(SharedBytes text, std::size_t body_offset, Dialect dialect, std::size_t expected_columns,
            const ProgressRange& progress);

  /// Lines of bare separators at the end do not count.
  Row rows() const { return rows_; }
  /// The number of columns, up to the last one that any record fills.
  std::size_t columns() const { return columns_; }
  const Overlong& overlong() const { return overlong_; }
  /// Of the first record with fewer than the expected columns. It is known only for cells between blanks.
  std::optional<std::size_t> short_offset() const { return short_offset_; }
  /// Whether any quoted cell has a comma before a digit. In comma-separated text, only such a cell can hold a
  /// number with a comma.
  bool quotes_a_number_comma() const { return quotes_a_number_comma_; }
  const Dialect& dialect() const { return dialect_; }
  const FileBytes& text() const { return *text_; }

  /// Calls `take(cursor)` at the start of each of `count` rows from `first` on, which must exist. It must
  /// leave the cursor at the end of the record.
  template <class Take>
  void for_each_record(Row first, Row count, const Take& take) const {
    for (const Row last = first + count; first < last;) {
      Stretch stretch = stretch_at(first, last);
      for (TextCursor& cursor = stretch.cursor; first < stretch.end_row; ++first) {
        cursor.find_record();
        take(cursor);
      }
    }
  }

  std::uint64_t line_of(Row row) const;

 private:
  /// The text between two checkpoints.
  struct Stretch {
    HeldBytes bytes;
    std::size_t offset;
    TextCursor cursor;
    Row end_row;
  };

  /// It holds the rows from `first` to `last`, or a megabyte of them. Its cursor is at the start of `first`.
  Stretch stretch_at(Row first, Row last) const;

  SharedBytes text_;
  Dialect dialect_;
  std::vector<Checkpoint> checkpoints_;  ///< The last is the end of the text.
  Row rows_ = 0;
  std::size_t columns_ = 0;
  Overlong overlong_;
  std::optional<std::size_t> short_offset_;
  bool quotes_a_number_comma_ = false;
};

}  // namespace nearglow
