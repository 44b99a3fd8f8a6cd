#pragma once

#include <algorithm>

#include "core/progress_range.h"
#include "io/json/schema.h"

namespace nearglow {

/// A sparse index of a run of JSON records, with their schema. The records are the items of one list, or
/// follow each other as in JSON Lines.
class JsonIndex {
 public:
  /// Indexes the records from `begin` on, up to the end of `text` or a "]". `schema` must be empty.
  /// Throws an Error that gives the line of any fault.
  JsonIndex(SharedBytes text, std::size_t begin, const JsonSchema& schema, const ProgressRange& progress);

  Row rows() const { return checkpoints_.back().row; }
  /// The offset of the "]", or else the size of the text.
  std::size_t end_offset() const { return checkpoints_.back().offset; }
  const JsonSchema& schema() const { return schema_; }
  const FileBytes& text() const { return *text_; }

  /// Calls `use(record)` on each of `count` rows from `first` on, which must exist.
  template <class Use>
  void for_each_record(Row first, Row count, const Use& use) const {
    const auto start = std::prev(std::ranges::upper_bound(checkpoints_, first, {}, &Checkpoint::row));
    const auto end = std::ranges::lower_bound(checkpoints_, first + count, {}, &Checkpoint::row);
    JsonParser parser(*text_, std::min(end->offset - start->offset, step_bytes));
    std::size_t offset = start->offset;
    for (Row row = start->row; row < first + count; ++row, offset = parser.end_offset()) {
      if (const std::optional<JsonFault> fault = parser.parse(parser.skip_gap(offset))) fault->raise(*text_);
      if (row >= first) use(parser.value());
    }
  }

 private:
  static constexpr std::size_t step_bytes = 128 << 10;

  struct Checkpoint {
    std::size_t offset;
    Row row;
  };
  struct Batch;

  SharedBytes text_;
  JsonSchema schema_;
  std::vector<Checkpoint> checkpoints_;  ///< The last is the end of the records.
};

}  // namespace nearglow
