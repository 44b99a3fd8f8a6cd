#include "io/text/index.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "io/limits.h"

namespace nearglow {
namespace {

constexpr std::size_t block_bytes = 16 << 10;
constexpr std::size_t blocks_per_batch = 64;

/// The records that start in one stretch of text.
struct Block {
  std::size_t begin = 0;
  std::size_t end = 0;  ///< The start of the first line after the block.
  Row rows = 0;
  Row rows_to_last_filled = 0;
  std::size_t columns = 0;
  TextIndex::Overlong overlong;
  bool quotes_a_number_comma = false;
  std::optional<std::size_t> oversized_offset;  ///< Of a record past a limit, which ended the scan.
};

bool has_comma_before_digit(std::string_view cell) {
  return std::adjacent_find(cell.begin(), cell.end(),
                            [](char a, char b) { return a == ',' && b >= '0' && b <= '9'; }) != cell.end();
}

struct Scanner {
  std::string_view text;
  const Dialect& dialect;
  std::size_t expected_columns;

  Block scan(std::size_t begin, std::size_t limit) const {
    Block block{begin};
    // Bounds the scan of an endless line, with room for a legal one and the search for a closing quote.
    TextCursor cursor(text.substr(0, std::max(begin, limit) + 3 * max_line_bytes), begin, dialect);
    std::size_t start = begin;
    std::size_t filled = 0;
    while (filled <= max_columns && cursor.find_record(limit)) {
      start = cursor.offset();
      filled = 0;
      // Once a record has filled every column, only a wider one could tell anything new.
      if (block.columns >= expected_columns && cursor.skip_plain_record(expected_columns)) {
        block.rows_to_last_filled = ++block.rows;
        continue;
      }
      cursor.for_each_cell([&](std::size_t column, const RawCell& cell) {
        if (!cell.text.empty()) filled = column + 1;
        if (cell.is_quoted && has_comma_before_digit(cell.text)) block.quotes_a_number_comma = true;
      });
      ++block.rows;
      if (filled > 0) block.rows_to_last_filled = block.rows;
      if (filled > expected_columns && block.overlong.rows++ == 0) block.overlong.first_offset = start;
      block.columns = std::max(block.columns, filled);
    }
    block.end = cursor.offset();
    if (filled > max_columns) block.oversized_offset = start;
    if (block.end - start > max_line_bytes) block.oversized_offset = limit - 1;
    return block;
  }

  /// The start of the first line from `offset` on, or `limit` if none starts before that.
  std::size_t next_line(std::size_t offset, std::size_t limit) const {
    TextCursor cursor(text.substr(0, limit), offset - 1, dialect);
    cursor.skip_line();
    return cursor.offset();
  }

  [[noreturn]] void fail_oversized(const Block& block) const {
    const std::string fault = block.columns > max_columns
                                  ? fmt::format("has more than {} columns", format_count(max_columns))
                                  : "is longer than " + format_bytes(max_line_bytes);
    throw Error(fmt::format("line {} {}, which is the limit",
                            line_number(text, block.oversized_offset.value()), fault));
  }
};

}  // namespace

TextIndex::TextIndex(std::string_view text, std::size_t body_offset, Dialect dialect,
                     std::size_t expected_columns, const ProgressRange& progress)
    : text_(text), dialect_(std::move(dialect)) {
  const Scanner scanner{text, dialect_, expected_columns};
  const auto limit_of = [&](std::size_t block) {
    return std::min(body_offset + (block + 1) * block_bytes, text.size());
  };

  // Speculative parallel parsing: each thread assumes that its block does not start inside quotes. If the
  // previous block turns out to end elsewhere, the block is scanned again.
  std::vector<Block> blocks((text.size() - body_offset + block_bytes - 1) / block_bytes);
  in_parallel(blocks.size(), blocks_per_batch, progress, [&](std::size_t first, std::size_t last) {
    std::size_t begin = first == 0 ? body_offset : scanner.next_line(limit_of(first - 1), limit_of(last - 1));
    for (std::size_t i = first; i < last; ++i) {
      blocks[i] = scanner.scan(begin, limit_of(i));
      begin = blocks[i].end;
    }
  });

  std::size_t begin = body_offset;
  Row row = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const Block block = blocks[i].begin == begin ? blocks[i] : scanner.scan(begin, limit_of(i));
    if (block.oversized_offset) scanner.fail_oversized(block);
    if (block.rows > 0) checkpoints_.push_back({begin, row});
    if (block.rows_to_last_filled > 0) rows_ = row + block.rows_to_last_filled;
    if (overlong_.rows == 0) overlong_.first_offset = block.overlong.first_offset;
    overlong_.rows += block.overlong.rows;
    columns_ = std::max(columns_, block.columns);
    quotes_a_number_comma_ = quotes_a_number_comma_ || block.quotes_a_number_comma;
    row += block.rows;
    begin = block.end;
    progress.report(1);
  }
}

TextCursor TextIndex::seek(Row row) const {
  const Checkpoint& start = *std::prev(std::ranges::upper_bound(checkpoints_, row, {}, &Checkpoint::row));
  TextCursor cursor(text_, start.offset, dialect_);
  for (Row passed = start.row; cursor.find_record() && passed < row; ++passed) {
    cursor.skip_cells();
  }
  return cursor;
}

}  // namespace nearglow
