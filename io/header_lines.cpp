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
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}

}  // namespace

HeaderLines::HeaderLines(std::string_view file) : file_(file.substr(0, max_line_bytes + 1)) {
  constexpr std::string_view byte_order_mark = "\uFEFF";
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
    split(file_.substr(offset_, end - offset_));
    offset_ = std::min(end + 1, file_.size());
  }
  return !keyword_.empty();
}

void HeaderLines::split(std::string_view line) {
  // One word more than there may be columns is enough to refuse the line.
  for (const auto* at = line.begin(); values_.size() <= max_columns;) {
    const auto* const start = std::find_if_not(at, line.end(), is_blank);
    if (start == line.end()) return;
    at = std::find_if(start, line.end(), is_blank);
    if (keyword_.empty()) {
      keyword_ = folded({start, at});
    } else {
      values_.emplace_back(start, at);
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
