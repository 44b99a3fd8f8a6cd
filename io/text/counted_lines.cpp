#include "io/text/counted_lines.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "io/byte_stream.h"

namespace nearglow {

std::size_t pass_lines(std::string_view text, std::size_t offset, Row count, std::string_view noun,
                       const ProgressRange& progress) {
  constexpr Row rows_per_report = 64 << 10;
  const Dialect dialect{.separator = blanks};
  TextCursor cursor(text, offset, dialect);
  for (Row row = 0; row < count; ++row) {
    if (!cursor.find_record()) {
      throw Error(fmt::format("it is cut short: its header promises {}, and it ends after {}",
                              counted(count, noun), format_count(row)));
    }
    cursor.skip_line();
    if (row % rows_per_report == 0) progress.report(static_cast<double>(row) / static_cast<double>(count));
  }
  return cursor.offset();
}

Contents read_lines(std::string format, Buffer<char> bytes, std::size_t begin, std::size_t end,
                    std::vector<TextColumn> columns, const ProgressRange& progress) {
  const std::string_view text = view_of(bytes).substr(0, end);
  // Some writers print numbers in the user's locale. None groups digits, so any comma is a decimal mark.
  constexpr std::size_t sample_bytes = 64 << 10;
  const bool has_commas = text.substr(begin, sample_bytes).find(',') != std::string_view::npos;
  for (TextColumn& column : columns) {
    column.decimal = has_commas ? ',' : '.';
  }

  TextIndex index(text, begin, {.separator = blanks}, columns.size(), progress);
  Contents contents{std::move(format)};
  if (const TextIndex::Overlong& overlong = index.overlong(); overlong.rows > 0) {
    contents.notes.push_back(
        fmt::format("line {} is the first of {} with more values than the header declares",
                    line_number(text, overlong.first_offset), format_count(overlong.rows)));
  }
  contents.table = std::make_shared<TextTable>(std::move(bytes), std::move(index), std::move(columns));
  return contents;
}

}  // namespace nearglow
