#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes/file_bytes.h"

namespace nearglow {

/// As a separator, stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// How a text divides into records and cells.
struct Dialect {
  char separator = ',';
  std::size_t width = 0;      ///< The cells in a usual record, or 0 if unknown.
  bool labels_first = false;  ///< Records start with text, so "#ff8800,1,2" is one, and not a comment.
  bool count_lines = false;   ///< A whole number alone on a line announces the records below it.
  std::string header_line;    ///< Concatenated files repeat it.
  char keyword = 0;           ///< If set, only the lines whose first cell is this letter are records.
};

/// A cell as the text has it, without its padding or enclosing quotes.
struct RawCell {
  std::string_view text;
  bool is_quoted = false;

  /// In UTF-8, with doubled quotes made single.
  std::string decoded() const;
};

/// The length of the comment prefix, such as "#", that `line` starts with, or 0.
std::size_t comment_mark_bytes(std::string_view line);

/// The number, from 1, of the line that holds `offset`.
std::uint64_t line_number(std::string_view text, std::size_t offset);
std::uint64_t line_number(const FileBytes& text, std::size_t offset);

/// A tokeniser for delimited text. Lines end in LF, CRLF or CR.
///
/// A cell is quoted only if a quote starts it and the matching quote ends it. Any other quote is an ordinary
/// character, so a stray one cannot swallow the records after it.
class TextCursor {
 public:
  /// `dialect` must outlive the cursor.
  TextCursor(std::string_view text, std::size_t offset, const Dialect& dialect)
      : begin_(text.data()),
        at_(begin_ + offset),
        end_(begin_ + text.size()),
        dialect_(&dialect),
        separator_(dialect.separator) {}

  std::size_t offset() const { return at_ - begin_; }
  std::string_view rest() const { return {at_, static_cast<std::size_t>(end_ - at_)}; }

  /// Whether it might have read otherwise if the text went on: it is at the end, or has sought a closing
  /// quote up to there.
  bool has_met_end() const { return at_ == end_ || has_open_quote_; }

  /// From the start of a line, passes blank lines and comments. False if no record starts before `limit`.
  bool find_record(std::size_t limit = std::string_view::npos) {
    while (at_ != end_ && offset() < limit) {
      if (starts_plainly()) return true;
      if (is_line_end(*at_)) {
        skip_line_end();
      } else if (starts_plain_comment() || is_non_record()) {
        skip_line();
      } else {
        return true;
      }
    }
    return false;
  }

  /// Reads the cell that starts here, and stops at its end.
  RawCell take_cell() {
    skip_padding();
    if (at_ != end_ && *at_ == '"') {
      if (const std::optional<RawCell> quoted = take_quoted()) return *quoted;
    }
    const char* const start = at_;
    at_ = find_cell_end();
    const char* stop = at_;
    while (stop != start && is_padding(stop[-1])) {
      --stop;
    }
    return {{start, static_cast<std::size_t>(stop - start)}};
  }

  /// Moves to `place` if a cell ends there, for a caller that has read the cell by itself.
  bool end_cell_at(const char* place) {
    if (place != end_ && !ends_cell(*place)) return false;
    at_ = place;
    return true;
  }

  /// From the end of a cell, moves to the next one. If the record has no more, moves to the next line
  /// instead, and returns false.
  bool next_cell() {
    if (separator_ == blanks) {
      skip_padding();
      if (at_ != end_ && !is_line_end(*at_)) return true;
    } else if (at_ != end_ && *at_ == separator_) {
      ++at_;
      return true;
    }
    skip_line_end();
    return false;
  }

  /// From the start of a cell, calls `use(column, cell)` to the end of the record, counting from 0.
  template <class Use>
  void for_each_cell(Use&& use) {
    std::size_t column = 0;
    do {
      use(column++, take_cell());
    } while (next_cell());
  }

  /// Fast path (SWAR, eight bytes at a time): skips the record that starts here if its first cell is not
  /// empty, it has no quotes, and it has at most `most_cells` cells. Otherwise returns false without moving.
  bool skip_plain_record(std::size_t most_cells) {
    if (std::endian::native != std::endian::little || separator_ == blanks || *at_ <= ' ' ||
        *at_ == separator_)
      return false;
    std::size_t cells = 1;
    for (const char* at = at_; end_ - at >= 8; at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, at, sizeof word);
      const std::uint64_t stops = bytes_equal(word, '\n') | bytes_equal(word, '\r') | bytes_equal(word, '"');
      const std::uint64_t separators = bytes_equal(word, separator_) & (stops ^ (stops - 1));
      cells += (separators >> 7) * ones >> 56;
      if (stops == 0) continue;
      at += std::countr_zero(stops) / 8;
      if (*at == '"' || cells > most_cells) return false;
      at_ = at;
      skip_line_end();
      return true;
    }
    return false;
  }

  /// The same between blanks, where no cell is empty: returns the count of cells, or 0 without moving.
  std::size_t skip_plain_words() {
    if (std::endian::native != std::endian::little || separator_ != blanks) return 0;
    std::size_t cells = 0;
    std::uint64_t follows_blank = 0x80;
    for (const char* at = at_; end_ - at >= 8; at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, at, sizeof word);
      const std::uint64_t gaps = bytes_below(word, ' ' + 1);
      const std::uint64_t stops = (bytes_below(word, ' ') ^ bytes_equal(word, '\t')) | bytes_equal(word, '"');
      const std::uint64_t starts = ~gaps & (gaps << 8 | follows_blank) & (stops ^ (stops - 1));
      follows_blank = gaps >> 56;
      cells += (starts >> 7) * ones >> 56;
      if (stops == 0) continue;
      at += std::countr_zero(stops) / 8;
      if (!is_line_end(*at) || cells == 0) return 0;
      at_ = at;
      skip_line_end();
      return cells;
    }
    return 0;
  }

  /// From the start of a cell, moves to the next line.
  void skip_cells() {
    const char* const stop = approach('"');
    if (stop == end_ || !is_line_end(*stop)) return for_each_cell([](std::size_t, const RawCell&) {});
    at_ = stop;
    skip_line_end();
  }

  void skip_padding() {
    while (at_ != end_ && is_padding(*at_)) {
      ++at_;
    }
  }

  /// Moves to the next line, without regard to quotes.
  void skip_line();

 private:
  static constexpr std::uint64_t ones = 0x0101010101010101;

  /// These set the top bit of just those bytes of a word that are below `bound`, at most 128, or are `c`.
  static std::uint64_t bytes_below(std::uint64_t word, std::uint64_t bound) {
    return ~(((word & ones * 0x7F) + ones * (0x80 - bound)) | word) & ones << 7;
  }
  static std::uint64_t bytes_equal(std::uint64_t word, char c) {
    return bytes_below(word ^ ones * static_cast<unsigned char>(c), 1);
  }

  static bool is_line_end(char c) { return c == '\n' || c == '\r'; }
  bool is_padding(char c) const { return c == ' ' || c == '\0' || (c == '\t' && separator_ != '\t'); }
  bool ends_cell(char c) const {
    return c == separator_ || is_line_end(c) || (c == '\t' && separator_ == blanks);
  }

  void skip_line_end() {
    if (at_ != end_ && *at_ == '\r') ++at_;
    if (at_ != end_ && *at_ == '\n') ++at_;
  }

  /// Fast path: whether the first byte after any spaces rules out a blank line, a comment, a count and the
  /// header.
  bool starts_plainly() const {
    const char* at = at_;
    while (*at == ' ' && at + 1 != end_) {
      ++at;
    }
    const bool may_be_mark = *at == '#' || *at == '%' || *at == '/' || *at == '`';
    return *at > (dialect_->count_lines ? '9' : ' ') && !may_be_mark && *at_ != dialect_->header_line[0] &&
           dialect_->keyword == 0;
  }

  /// Fast path: recognises most comments by their first two bytes.
  bool starts_plain_comment() const {
    return (*at_ == '#' || *at_ == '%') && end_ - at_ > 1 &&
           ((at_[1] == ' ' && !takes_any_label()) || is_line_end(at_[1]));
  }

  /// Whether a header and separators make records so plain to see that even "# 5,1,2" is one.
  bool takes_any_label() const {
    return dialect_->labels_first && !dialect_->header_line.empty() && separator_ != blanks;
  }

  /// Scans ahead eight bytes at a time (SWAR), and stops at or before the first `mark` or control character.
  const char* approach(char mark) const {
    // Cheaper than bytes_below, and right up to the first byte that it marks.
    const auto first_below = [](std::uint64_t word, std::uint64_t bound) {
      return (word - ones * bound) & ~word & ones << 7;
    };
    const char* at = at_;
    while (std::endian::native == std::endian::little && end_ - at >= 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, at, sizeof word);
      const std::uint64_t marks = first_below(word ^ ones * static_cast<unsigned char>(mark), 1);
      if (const std::uint64_t found = marks | first_below(word, '\r' + 1); found != 0) {
        at += std::countr_zero(found) / 8;
        break;
      }
      at += sizeof word;
    }
    return at;
  }

  const char* find_cell_end() const {
    const char* at = approach(separator_);
    while (at != end_ && !ends_cell(*at)) {
      ++at;
    }
    return at;
  }

  std::optional<RawCell> take_quoted();
  bool is_non_record() const;
  bool is_comment() const;

  const char* begin_;
  const char* at_;
  const char* end_;
  const Dialect* dialect_;
  char separator_;
  bool has_open_quote_ = false;
};

}  // namespace nearglow
