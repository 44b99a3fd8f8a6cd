#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "io/frames/text_trajectory.h"
#include "io/limits.h"

namespace nearglow {
namespace {

/// A loop that the compiler turns into vector instructions, with a byte for each lane's count.
Row count_line_feeds(std::string_view text) {
  constexpr std::size_t block_bytes = 240;
  Row count = 0;
  for (; text.size() >= block_bytes; text.remove_prefix(block_bytes)) {
    std::uint8_t in_block = 0;
    for (std::size_t i = 0; i < block_bytes; ++i) {
      in_block += static_cast<std::uint8_t>(text[i] == '\n');
    }
    count += in_block;
  }
  return count + std::ranges::count(text, '\n');
}

}  // namespace

std::string_view LineReader::take() {
  if (is_at_end()) throw Error("it is cut short in its header");
  const std::string_view text = window_.lines_from(offset_);
  const std::string_view line = text.substr(0, text.find('\n'));
  last_offset_ = offset_;
  if (line.size() > max_line_bytes) fail("shorter than " + format_bytes(max_line_bytes));
  offset_ = std::min(offset_ + line.size() + 1, text_->size());
  return line.substr(0, line.find_last_not_of('\r') + 1);
}

Row LineReader::skip(Row count, const ProgressRange& progress) {
  Row left = count;
  while (left > 0 && !is_at_end()) {
    progress.check();
    // No line is shorter than a byte, so this many bytes end within the lines that are left.
    const std::string_view text = window_.from(offset_).substr(0, std::min<Row>(left, read_step_bytes));
    offset_ += text.size();
    left -= count_line_feeds(text) + (is_at_end() && !text.ends_with('\n') ? 1 : 0);
  }
  return count - left;
}

void LineReader::skip_blank_lines() {
  constexpr std::string_view white_space(" \t\r\n\0\x1a", 6);
  while (!is_at_end()) {
    const std::string_view text = window_.from(offset_);
    const std::size_t filled = text.find_first_not_of(white_space);
    offset_ += std::min(filled, text.size());
    if (filled != std::string_view::npos) return;
  }
}

bool LineReader::skip_to(std::string_view mark, const ProgressRange& progress) {
  for (std::string_view text; (text = window_.from(offset_, mark.size())).size() >= mark.size();) {
    progress.check();
    const std::size_t found = text.find(mark);
    offset_ += std::min(found, text.size() - mark.size() + 1);
    if (found != std::string_view::npos) return true;
  }
  offset_ = text_->size();
  return false;
}

void LineReader::fail(std::string_view wanted) const {
  const HeldBytes start = text_->read(last_offset_, 200);
  throw Error(fmt::format("line {} should be {}, and is {}", line_number(*text_, last_offset_), wanted,
                          excerpt(start.view.substr(0, start.view.find_first_of("\r\n")))));
}

std::vector<std::string> words_in(std::string_view line) {
  std::vector<std::string> words = split(line, " \t");
  std::erase(words, "");
  return words;
}

}  // namespace nearglow
