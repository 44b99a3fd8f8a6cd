#include "io/text/index.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/rank_calls.h"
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

  /// Takes in the records that follow.
  void append(const Block& next) {
    end = next.end;
    if (next.rows_to_last_filled > 0) rows_to_last_filled = rows + next.rows_to_last_filled;
    rows += next.rows;
    columns = std::max(columns, next.columns);
    if (overlong.rows == 0) overlong.first_offset = next.overlong.first_offset;
    overlong.rows += next.overlong.rows;
    if (!short_offset) short_offset = next.short_offset;
    quotes_a_number_comma = quotes_a_number_comma || next.quotes_a_number_comma;
    oversized_offset = next.oversized_offset;
  }
};

/// Consecutive blocks. Their rows are numbered from 0.
struct BlockRun {
  Block all;
  std::vector<TextIndex::Checkpoint> checkpoints;

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, all, checkpoints);
  }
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

/// A text's records, cut into blocks.
struct Body {
  Scanner scanner;
  std::size_t offset;

  std::size_t blocks() const { return (scanner.text.size() - offset + block_bytes - 1) / block_bytes; }
  std::size_t start_of(std::size_t block) const {
    return std::min(offset + block * block_bytes, scanner.text.size());
  }

  /// Where the blocks from `first` to `last` begin, unless that is inside quotes.
  std::size_t guessed_begin(Scanner& own, std::size_t first, std::size_t last) const {
    return first == 0 ? offset : own.next_line(start_of(first), start_of(last));
  }

  /// Speculative parallel parsing: each thread assumes that its blocks do not start inside quotes.
  std::vector<Block> guess(std::size_t start, std::size_t end, const ProgressRange& progress) const {
    std::vector<Block> guesses(end - start);
    in_parallel(guesses.size(), blocks_per_batch, progress, [&](std::size_t first, std::size_t last) {
      Scanner own{scanner.text, scanner.dialect, scanner.expected_columns};
      std::size_t begin = guessed_begin(own, start + first, start + last);
      for (std::size_t i = first; i < last; ++i) {
        guesses[i] = own.scan(begin, start_of(start + i + 1));
        begin = guesses[i].end;
      }
    });
    return guesses;
  }

  /// A block is scanned again if the one before it turns out to end elsewhere than was guessed. It stops at
  /// an oversized record.
  BlockRun scan(std::size_t first, std::size_t last, std::size_t begin, const ProgressRange& progress) {
    const auto share = [&](std::size_t block) {
      return static_cast<double>(block - first) / static_cast<double>(last - first);
    };
    BlockRun run{{begin, begin}};
    run.checkpoints.reserve(last - first);
    std::vector<Block> guesses;
    for (std::size_t i = first; i < last && !run.all.oversized_offset; ++i) {
      const std::size_t place = (i - first) % blocks_per_round;
      const std::size_t end = std::min(i + blocks_per_round, last);
      if (place == 0) guesses = guess(i, end, progress.part(share(i), share(end)));
      begin = run.all.end;
      const Block block =
          guesses[place].begin == begin ? guesses[place] : scanner.scan(begin, start_of(i + 1));
      if (block.rows > 0) run.checkpoints.push_back({begin, run.all.rows});
      run.all.append(block);
      progress.check();
    }
    return run;
  }

  /// One run from each rank, or just one if `rank` is null. Ranks speculate as threads do.
  std::vector<BlockRun> scan_all(Rank* rank, const ProgressRange& progress) {
    const std::size_t number = rank != nullptr ? rank->number : 0;
    const RowRange share = even_share(rank, blocks());
    const std::size_t first = share.first;
    const std::size_t last = share.end();
    BlockRun own =
        scan(first, last, first < last ? guessed_begin(scanner, first, last) : start_of(first), progress);
    while (true) {
      const std::vector<Block> all = all_values(rank, own.all);
      std::size_t sound = 1;
      while (sound < all.size() && !all[sound - 1].oversized_offset && all[sound].begin == all[sound - 1].end)
        ++sound;
      if (all[sound - 1].oversized_offset) scanner.fail_oversized(all[sound - 1]);
      if (sound == all.size()) return all_gathered(rank, std::move(own));
      if (number == sound) own = scan(first, last, all[number - 1].end, progress);
    }
  }
};

}  // namespace

TextIndex::TextIndex(SharedBytes text, std::size_t body_offset, Dialect dialect, std::size_t expected_columns,
                     const ProgressRange& progress)
    : text_(std::move(text)), dialect_(std::move(dialect)) {
  Body body{{*text_, dialect_, expected_columns}, body_offset};
  checkpoints_.reserve(body.blocks() + 1);
  Block all;
  for (const BlockRun& run : body.scan_all(text_->rank().get(), progress)) {
    for (const Checkpoint& checkpoint : run.checkpoints) {
      checkpoints_.push_back({checkpoint.offset, all.rows + checkpoint.row});
    }
    all.append(run.all);
  }
  checkpoints_.push_back({text_->size(), all.rows});
  rows_ = all.rows_to_last_filled;
  columns_ = all.columns;
  overlong_ = all.overlong;
  short_offset_ = all.short_offset;
  quotes_a_number_comma_ = all.quotes_a_number_comma;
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
