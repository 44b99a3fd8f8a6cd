#pragma once

#include <mutex>
#include <span>

#include "core/buffer.h"
#include "core/color.h"
#include "core/progress_range.h"
#include "dataset/table.h"
#include "io/color_columns.h"

namespace nearglow {

/// Reads per-point colours from a table. It guesses their encoding from a sample, so that it can share
/// another pass over the rows, and reads again only if the guess was wrong.
class ColorReader {
 public:
  /// `table` must outlive the reader. Throws OutOfMemory.
  ColorReader(const Table& table, std::span<const std::size_t> axes);

  /// Many threads may call it for different rows, and a row may be read again.
  void read(Row begin, Row end);

  /// Once every row has been read: the colours, grey where one is missing. Empty if the table has none or all
  /// are black. Throws Cancelled.
  Buffer<PackedColor> finish(const ProgressRange& progress);

  /// After finish(), the columns that the colours came from.
  std::vector<std::size_t> columns() const {
    return sources_.empty() ? std::vector<std::size_t>() : sources_.front().columns;
  }

 private:
  /// Drops candidates until one's sample looks like colours.
  void choose_source();

  const Table* table_;
  std::vector<ColorColumns> sources_;  ///< The first is the one being read.
  ColorCoding coding_ = ColorCoding::none;
  Buffer<PackedColor> colors_;
  ColorSurvey survey_;
  std::mutex merging_;
};

/// The points' own colours at 16 bits a channel, for an export.
class WideColors {
 public:
  /// `records` must have colours, and its table must outlive this. All rows are read, to find the encoding.
  WideColors(const Records& records, const ProgressRange& progress);

  /// Red, green and blue for each of some ascending rows. A missing value is grey.
  std::vector<std::uint16_t> of(std::span<const Row> rows) const;

 private:
  const Table* table_;
  ColorColumns source_;
  ColorCoding coding_ = ColorCoding::none;
};

}  // namespace nearglow
