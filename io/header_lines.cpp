#include "io/header_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/encoding.h"
#include "io/limits.h"

namespace nearglow {

HeaderLines::HeaderLines(std::string_view file) : file_(file.substr(0, max_line_bytes + 1)) {
  if (file_.starts_with(byte_order_mark)) offset_ = byte_order_mark.size();
  const std::size_t first_end = file_.find_first_of("\r\n");
  const std::size_t after_returns = file_.find_first_not_of('\r', first_end);
  if (after_returns != std::string_view::npos && file_[after_returns] != '\n') line_end_ = '\r';
}

bool HeaderLines::next() {
  keyword_.clear();
  values_.clear();
  while (keyword_.empty() && offset_ < file_.size()) {
    const std::size_t end = std::min(file_.find(line_end_, offset_), file_.size());
    ++line_;
    if (end >= max_line_bytes)
      fail("takes the header past " + format_bytes(max_line_bytes) + ", which is the limit");
    read_words(file_.substr(offset_, end - offset_));
    offset_ = std::min(end + 1, file_.size());
  }
  return !keyword_.empty();
}

void HeaderLines::read_words(std::string_view line) {
  // One word more than there may be columns is enough to reject the line.
  for (std::size_t end = 0; values_.size() <= max_columns;) {
    const std::size_t start = line.find_first_not_of(" \t\r", end);
    if (start == std::string_view::npos) return;
    end = line.find_first_of(" \t\r", start);
    if (keyword_.empty()) {
      keyword_ = folded(line.substr(start, end - start));
    } else {
      values_.push_back(line.substr(start, end - start));
    }
  }
}

std::uint64_t HeaderLines::count_in(std::string_view word) const {
  std::uint64_t count = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (failure != std::errc{} || end != word.data() + word.size()) {
    fail(fmt::format("has {} where a count belongs", excerpt(word)));
  }
  return count;
}

void HeaderLines::fail(std::string_view fault) const {
  throw Error(fmt::format("line {} {}", line_, fault));
}

}  // namespace nearglow
