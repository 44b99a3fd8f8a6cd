#pragma once

#include <atomic>
#include <mutex>
#include <span>

#include "core/buffer.h"
#include "core/color.h"
#include "core/progress_range.h"
#include "dataset/table.h"
#include "io/color_columns.h"

namespace nearglow {

class JoinedTable;
class Rank;

/// Reads per-point colours from a table. It guesses their encoding from a sample, so that it can share
/// another pass over the rows, and the rows are read again only if the guess was wrong.
class ColorReader {
 public:
  /// `table` must outlive the reader. With a `rank`, it is that rank's share, and all ranks decide together,
  /// here and in settle().
  ColorReader(const Table& table, std::span<const std::size_t> axes, Rank* rank = nullptr);
  /// For the colour columns that another reader has settled on, if any.
  ColorReader(const Table& table, std::span<const std::size_t> axes, const std::vector<std::size_t>& columns,
              Rank* rank);

  /// False if the table has none, or all are black. It may turn false in settle().
  bool has_colors() const { return !sources_.empty(); }

  /// Writes the colours of the rows from `first` on, grey where one is missing, if there are colours. Many
  /// threads may call it at once, and a row may be read again.
  void read(Row first, std::span<PackedColor> colors);

  /// Once every row has been read: whether their colours are right. If not, all must be read again. Throws
  /// Cancelled.
  bool settle(const ProgressRange& progress);

  /// Once it has settled, the columns that the colours came from.
  std::vector<std::size_t> columns() const {
    return sources_.empty() ? std::vector<std::size_t>() : sources_.front().columns;
  }

 private:
  ColorReader(const Table& table, std::span<const std::size_t> axes, std::vector<ColorColumns> sources,
              Rank* rank);

  /// Infers the encoding from runs of rows at the start, the middle and the end.
  ColorCoding sampled_coding() const;
  /// Drops candidates until one's sample looks like colours.
  void choose_source();
  void read_together(Row first, std::span<PackedColor> colors);
  /// Gives a reader of its own to each file of a set that the whole set's range leaves black, although it has
  /// colours. False if there is none.
  bool brighten_files(const ProgressRange& progress);

  const Table* table_;
  Rank* rank_;
  RowRange rows_;  ///< The table's, in the whole.
  Row whole_rows_;
  std::vector<std::size_t> axes_;
  std::vector<ColorColumns> sources_;  ///< The first is the one being read.
  ColorCoding coding_ = ColorCoding::none;
  ColorSurvey survey_;
  std::mutex merging_;

  struct File {
    std::atomic<bool> is_black = true;
    std::shared_ptr<const Table> own_rows;
    std::unique_ptr<ColorReader> reader;
  };
  const JoinedTable* set_;
  std::vector<File> files_;
  bool has_brightened_ = false;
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
