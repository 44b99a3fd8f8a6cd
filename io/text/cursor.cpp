#include "io/text/cursor.h"

#include <algorithm>

#include "dataset/number.h"
#include "io/encoding.h"
#include "io/limits.h"

namespace nearglow {

std::string RawCell::decoded() const {
  if (!is_quoted) return to_utf8(text);
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    // A backslash before doubled quotes is an ordinary character.
    const std::string_view rest = text.substr(i);
    if (rest.starts_with(R"("")") || (rest.starts_with(R"(\")") && !rest.starts_with(R"(\"")"))) ++i;
    plain += text[i];
  }
  return to_utf8(plain);
}

std::size_t comment_mark_bytes(std::string_view line) {
  if (line.starts_with('#') || line.starts_with('%')) return 1;
  if (line.starts_with("//")) return 2;
  return line.starts_with("```") ? 3 : 0;
}

std::uint64_t line_number(std::string_view text, std::size_t offset) {
  std::uint64_t line = 1;
  for (std::size_t i = 0; i < offset && i + 1 < text.size(); ++i) {
    line += static_cast<int>(text[i] == '\n') |
            (static_cast<int>(text[i] == '\r') & static_cast<int>(text[i + 1] != '\n'));
  }
  return line;
}

std::uint64_t line_number(const FileBytes& text, std::size_t offset) {
  std::uint64_t line = 1;
  for (std::size_t at = 0; at < offset; at += read_step_bytes) {
    const std::size_t count = std::min(read_step_bytes, offset - at);
    line += line_number(text.read(at, count + 1).view, count) - 1;
  }
  return line;
}

void TextCursor::skip_line() {
  at_ = std::find_if(approach('\n'), end_, is_line_end);
  skip_line_end();
}

std::optional<RawCell> TextCursor::take_quoted() {
  const std::string_view text = rest().substr(1, max_line_bytes);
  bool uses_backslashes = false;  // As R and some databases write a quote within quotes.
  for (std::size_t quote = text.find('"'); quote != std::string_view::npos;
       quote = text.find('"', quote + 1)) {
    const bool follows_backslash = quote > 0 && text[quote - 1] == '\\';
    if (follows_backslash && uses_backslashes) continue;
    if (quote + 1 < text.size() && text[quote + 1] == '"') {
      ++quote;
      continue;
    }
    const char* after = text.data() + quote + 1;
    while (after != end_ && is_padding(*after) && !ends_cell(*after)) {
      ++after;
    }
    if (end_cell_at(after)) return RawCell{text.substr(0, quote), true};
    if (!follows_backslash) return std::nullopt;
    uses_backslashes = true;
  }
  if (text.size() < max_line_bytes) has_open_quote_ = true;
  return std::nullopt;
}

/// Whether the line that starts here is blank, a comment, a count, a repeated header or another keyword's.
bool TextCursor::is_non_record() const {
  const auto ends_line = [](std::string_view text) { return text.empty() || is_line_end(text.front()); };
  const std::string& header = dialect_->header_line;
  if (!header.empty() && rest().starts_with(header) && ends_line(rest().substr(header.size()))) return true;

  TextCursor line = *this;
  line.skip_padding();
  if (ends_line(line.rest())) return true;
  if (dialect_->keyword != 0)
    return *line.at_ != dialect_->keyword || line.rest().size() < 2 || !is_padding(line.at_[1]);
  if (comment_mark_bytes(line.rest()) > 0) return line.is_comment();
  if (!dialect_->count_lines) return false;
  const RawCell first = line.take_cell();
  return !line.next_cell() && is_count(first.text);
}

/// Whether a line with a comment prefix really is a comment. "#N/A,2" and "#ff8800,1,2" may be records.
bool TextCursor::is_comment() const {
  TextCursor line = *this;
  line.end_ = std::find_if(at_, end_, is_line_end);  // A quote in a comment must not reach past it.
  const std::string_view first = line.take_cell().text;
  if (is_missing(first)) return false;
  const std::string_view after_mark = rest().substr(comment_mark_bytes(rest()));
  const bool is_spaced = after_mark.starts_with(' ');
  if (!dialect_->labels_first || (is_spaced && !takes_any_label()) || !line.next_cell()) return true;

  std::size_t cells = 1;
  std::size_t numbers = 0;
  line.for_each_cell([&](std::size_t, const RawCell& cell) {
    ++cells;
    if (numbers < 2 && is_number(cell.text)) ++numbers;
  });
  if (is_spaced) return cells != dialect_->width || numbers < 2;
  const bool may_be_prose = separator_ == blanks && dialect_->width != 0;
  return cells != dialect_->width && (numbers < 2 || may_be_prose);
}

}  // namespace nearglow
