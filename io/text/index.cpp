#include "io/text/index.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "io/bytes/window.h"
#include "io/limits.h"

namespace nearglow {
namespace {

constexpr std::size_t block_bytes = 16 << 10;
constexpr std::size_t blocks_per_batch = 60;  ///< With its last line, a batch fits in one read.
constexpr std::size_t blocks_per_round = 1024 * blocks_per_batch;

/// The records that start in one stretch of text.
struct Block {
  std::size_t begin = 0;
  std::size_t end = 0;  ///< The start of the first line after the block.
  Row rows = 0;
  Row rows_to_last_filled = 0;
  std::size_t columns = 0;
  TextIndex::Overlong overlong;
  std::optional<std::size_t> short_offset;
  bool quotes_a_number_comma = false;
  std::optional<std::size_t> oversized_offset;  ///< Of a record past a limit, which ended the scan.
};

bool has_comma_before_digit(std::string_view cell) {
  return std::adjacent_find(cell.begin(), cell.end(),
                            [](char a, char b) { return a == ',' && b >= '0' && b <= '9'; }) != cell.end();
}

/// For one thread.
struct Scanner {
  const FileBytes& text;
  const Dialect& dialect;
  std::size_t expected_columns;
  ByteWindow window{text};

  /// Reads more of the text until the records are the same as with all of it.
  Block scan(std::size_t begin, std::size_t limit) {
    if (begin >= limit) return {begin, begin};
    // Bounds the scan of an endless line, with room for a legal one and the search for a closing quote.
    const std::size_t most_bytes = std::min(limit + 3 * max_line_bytes, text.size()) - begin;
    for (std::size_t least_bytes = limit - begin + 1;;) {
      const std::string_view some = window.from(begin, least_bytes).substr(0, most_bytes);
      TextCursor cursor(some, 0, dialect);
      const Block block = scan_with(cursor, begin, limit);
      if (!cursor.has_met_end() || some.size() == most_bytes) return block;
      least_bytes = std::min(2 * some.size(), most_bytes);
    }
  }

  /// The cursor's text starts at `begin`.
  Block scan_with(TextCursor& cursor, std::size_t begin, std::size_t limit) const {
    Block block{begin};
    std::size_t start = begin;
    std::size_t filled = 0;
    while (filled <= max_columns && cursor.find_record(limit - begin)) {
      start = begin + cursor.offset();
      filled = 0;
      // Once a record has filled every column, only a wider one could tell anything new.
      if (block.columns >= expected_columns && cursor.skip_plain_record(expected_columns)) {
        block.rows_to_last_filled = ++block.rows;
        continue;
      }
      filled = cursor.skip_plain_words();
      if (filled == 0) {
        cursor.for_each_cell([&](std::size_t column, const RawCell& cell) {
          if (!cell.text.empty()) filled = column + 1;
          if (cell.is_quoted && has_comma_before_digit(cell.text)) block.quotes_a_number_comma = true;
        });
      }
      if (filled < expected_columns && !block.short_offset) block.short_offset = start;
      ++block.rows;
      if (filled > 0) block.rows_to_last_filled = block.rows;
      if (filled > expected_columns && block.overlong.rows++ == 0) block.overlong.first_offset = start;
      block.columns = std::max(block.columns, filled);
    }
    block.end = begin + cursor.offset();
    if (filled > max_columns) block.oversized_offset = start;
    if (block.end - start > max_line_bytes) block.oversized_offset = limit - 1;
    return block;
  }

  /// The start of the first line from `offset` on, or `limit` if none starts before that.
  std::size_t next_line(std::size_t offset, std::size_t limit) {
    const std::size_t count = limit - (offset - 1);
    TextCursor cursor(window.from(offset - 1, count).substr(0, count), 0, dialect);
    cursor.skip_line();
    return offset - 1 + cursor.offset();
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

TextIndex::TextIndex(SharedBytes text, std::size_t body_offset, Dialect dialect, std::size_t expected_columns,
                     const ProgressRange& progress)
    : text_(std::move(text)), dialect_(std::move(dialect)) {
  const std::size_t count = (text_->size() - body_offset + block_bytes - 1) / block_bytes;
  const auto limit_of = [&](std::size_t block) {
    return std::min(body_offset + (block + 1) * block_bytes, text_->size());
  };

  // Speculative parallel parsing: each thread assumes that its block does not start inside quotes. If the
  // previous block turns out to end elsewhere, the block is scanned again.
  std::vector<Block> blocks(std::min(count, blocks_per_round));
  const auto scan_round = [&](std::size_t start) {
    const std::size_t end = std::min(start + blocks_per_round, count);
    const auto share = [&](std::size_t block) {
      return static_cast<double>(block) / static_cast<double>(count);
    };
    in_parallel(end - start, blocks_per_batch, progress.part(share(start), share(end)),
                [&](std::size_t first, std::size_t last) {
                  Scanner scanner{*text_, dialect_, expected_columns};
                  std::size_t begin = start + first == 0 ? body_offset
                                                         : scanner.next_line(limit_of(start + first - 1),
                                                                             limit_of(start + last - 1));
                  for (std::size_t i = first; i < last; ++i) {
                    blocks[i] = scanner.scan(begin, limit_of(start + i));
                    begin = blocks[i].end;
                  }
                });
  };

  Scanner scanner{*text_, dialect_, expected_columns};
  std::size_t begin = body_offset;
  Row row = 0;
  checkpoints_.reserve(count + 1);
  for (std::size_t i = 0; i < count; ++i) {
    if (i % blocks_per_round == 0) scan_round(i);
    const Block& guess = blocks[i % blocks_per_round];
    const Block block = guess.begin == begin ? guess : scanner.scan(begin, limit_of(i));
    if (block.oversized_offset) scanner.fail_oversized(block);
    if (block.rows > 0) checkpoints_.push_back({begin, row});
    if (block.rows_to_last_filled > 0) rows_ = row + block.rows_to_last_filled;
    if (overlong_.rows == 0) overlong_.first_offset = block.overlong.first_offset;
    overlong_.rows += block.overlong.rows;
    if (!short_offset_) short_offset_ = block.short_offset;
    columns_ = std::max(columns_, block.columns);
    quotes_a_number_comma_ = quotes_a_number_comma_ || block.quotes_a_number_comma;
    row += block.rows;
    begin = block.end;
    progress.check();
  }
  checkpoints_.push_back({text_->size(), row});
}

TextIndex::Stretch TextIndex::stretch_at(Row first, Row last) const {
  const auto start = std::prev(std::ranges::upper_bound(checkpoints_, first, {}, &Checkpoint::row));
  auto end = std::next(start);
  while (end->row < last && end->offset - start->offset < read_step_bytes) {
    ++end;
  }
  const HeldBytes bytes = text_->read(start->offset, end->offset - start->offset);
  TextCursor cursor(bytes.view, 0, dialect_);
  for (Row passed = start->row; cursor.find_record() && passed < first; ++passed) {
    if (!cursor.skip_plain_record(SIZE_MAX)) cursor.skip_cells();
  }
  return {bytes, start->offset, cursor, std::min(end->row, last)};
}

std::uint64_t TextIndex::line_of(Row row) const {
  const Stretch stretch = stretch_at(row, row + 1);
  return line_number(*text_, stretch.offset + stretch.cursor.offset());
}

}  // namespace nearglow
