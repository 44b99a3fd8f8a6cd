#include "io/text/counted_lines.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "io/bytes/window.h"

namespace nearglow {

std::size_t pass_lines(const FileBytes& text, std::size_t offset, Row count, std::string_view noun,
                       const ProgressRange& progress) {
  constexpr Row rows_per_report = 64 << 10;
  const Dialect dialect{.separator = blanks};
  ByteWindow window(text);
  TextCursor cursor(window.lines_from(offset), 0, dialect);
  for (Row row = 0; row < count; ++row) {
    while (!cursor.find_record()) {
      offset += cursor.offset();
      if (offset == text.size()) {
        throw Error(fmt::format("it is cut short: its header promises {}, and it ends after {}",
                                counted(count, noun), format_count(row)));
      }
      cursor = TextCursor(window.lines_from(offset), 0, dialect);
    }
    cursor.skip_line();
    if (row % rows_per_report == 0) progress.report(static_cast<double>(row) / static_cast<double>(count));
  }
  return offset + cursor.offset();
}

char decimal_mark_in(const TextIndex& index) {
  constexpr Row sample_rows = 1000;
  char mark = '.';
  index.for_each_record(0, std::min(index.rows(), sample_rows), [&](TextCursor& cursor) {
    const std::string_view rest = cursor.rest();
    cursor.skip_cells();
    const std::string_view line = rest.substr(0, rest.size() - cursor.rest().size());
    if (line.substr(0, line.find('#')).find(',') != std::string_view::npos) mark = ',';
  });
  return mark;
}

Contents read_lines(std::string format, SharedBytes text, std::size_t begin, std::vector<TextColumn> columns,
                    const ProgressRange& progress) {
  // Any comma is a decimal mark, as for decimal_mark_in.
  constexpr std::size_t sample_bytes = 64 << 10;
  const bool has_commas = text->read(begin, sample_bytes).view.find(',') != std::string_view::npos;
  for (TextColumn& column : columns) {
    column.decimal = has_commas ? ',' : '.';
  }

  TextIndex index(std::move(text), begin, {.separator = blanks}, columns.size(), progress);
  Contents contents{std::move(format)};
  if (const TextIndex::Overlong& overlong = index.overlong(); overlong.rows > 0) {
    contents.notes.push_back(
        fmt::format("line {} is the first of {} with more values than the header declares",
                    line_number(index.text(), overlong.first_offset), format_count(overlong.rows)));
  }
  contents.table = std::make_shared<TextTable>(std::move(index), std::move(columns));
  return contents;
}

}  // namespace nearglow
