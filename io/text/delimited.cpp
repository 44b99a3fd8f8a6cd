// Delimited text: CSV, TSV, and columns between blanks as in XYZ, PTS and ASC files.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/bytes/window.h"
#include "io/encoding.h"
#include "io/formats.h"
#include "io/limits.h"
#include "io/text/dialect.h"
#include "io/text/other_formats.h"
#include "io/text/table.h"

namespace nearglow {
namespace {

/// Everything that must be known before the records can be read.
struct Layout {
  Dialect dialect;
  TextHeader header;
  std::optional<Row> announced_rows;
  std::string separator_doubt;
};

/// Strips byte-order marks and the DOS end-of-file character.
SharedBytes unmarked(const SharedBytes& text) {
  std::size_t begin = 0;
  for (ByteWindow window(*text); window.from(begin, byte_order_mark.size()).starts_with(byte_order_mark);) {
    begin += byte_order_mark.size();
  }
  const bool has_end_mark = text->read(text->size() - 1).view == "\x1a";
  return slice_of(text, begin, text->size() - (has_end_mark ? 1 : 0));
}

/// A first line such as "sep=;" tells a spreadsheet the separator.
std::optional<char> declared_separator(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  if (text.size() < 6 || folded(text.substr(0, 4)) != "sep=") return std::nullopt;
  if (text.substr(4).starts_with("\\t")) return '\t';
  return text.find_first_of("\r\n\"", 4) == 4 ? std::nullopt : std::optional(text[4]);
}

/// The count that a PTS file has alone on the line above its records.
std::optional<Row> announced_rows(const TextSample& sample, std::size_t body_offset) {
  if (sample.lines.empty() || sample.width < 2) return std::nullopt;
  const SampleLine& first = sample.lines.front();
  if (first.end > body_offset || first.cells.size() != 1 || !is_count(first.cells.front().text))
    return std::nullopt;
  return parse_count(first.cells.front().text);
}

Layout find_layout(std::string_view text, const LoadOptions& options) {
  Layout layout;
  Dialect& dialect = layout.dialect;
  const std::optional<char> declared = declared_separator(text);
  const std::size_t offset = declared ? std::min(text.find_first_of("\r\n"), text.size()) : 0;
  const std::optional<char> given = options.separator ? options.separator : declared;
  const Separator separator = given ? Separator{*given} : find_separator(text, offset);
  dialect.separator = separator.character;
  layout.separator_doubt = separator.doubt;

  TextSample sample(text, offset, dialect);
  dialect.labels_first = sample.width == 0 || !sample.is_numeric.front();
  if (dialect.labels_first) sample = TextSample(text, offset, dialect);
  dialect.width = sample.width;

  layout.header = find_header(text, sample, dialect.separator, options.header);
  layout.header.body_offset = std::max(layout.header.body_offset, offset);
  dialect.header_line = layout.header.line;
  if (dialect.separator == blanks) layout.announced_rows = announced_rows(sample, layout.header.body_offset);
  dialect.count_lines = layout.announced_rows.has_value();
  return layout;
}

/// Checks the header and the preamble against the limits. TextIndex checks the records.
void check_limits(std::string_view text, const TextHeader& header) {
  if (header.names.size() > max_columns) {
    throw Error(
        fmt::format("its header has more than {} columns, which is the limit", format_count(max_columns)));
  }
  if (header.body_offset > max_line_bytes) {
    throw Error(fmt::format("line {} ends more than {} into the file with no record yet, which is the limit",
                            line_number(text, max_line_bytes), format_bytes(max_line_bytes)));
  }
}

Layout checked_layout(const FileBytes& text, const LoadOptions& options) {
  const HeldBytes head = head_of(text);
  if (!options.separator) refuse_other_text_formats(head.view);
  Layout layout = find_layout(head.view, options);
  check_limits(head.view, layout.header);
  return layout;
}

bool ends_with_totals(const TextIndex& index) {
  constexpr auto labels = std::to_array<std::string_view>(
      {"total", "totals", "total:", "grand total", "sum", "summe", "gesamt", "average", "mean"});
  if (index.rows() < 2) return false;
  std::string label;
  index.for_each_record(index.rows() - 1, 1,
                        [&](TextCursor& cursor) { label = folded(cursor.take_cell().text); });
  return std::find(labels.begin(), labels.end(), label) != labels.end();
}

/// The offset of the first record that starts with a comment's mark and a space.
std::optional<std::size_t> first_marked_record(const FileBytes& text, const Layout& layout) {
  if (!layout.dialect.labels_first) return std::nullopt;
  const auto starts_record = [&](ByteWindow& window, std::size_t at) {
    const bool starts_line = at > 0 && window.from(at - 1).substr(0, 1).find_first_of("\r\n") == 0;
    return starts_line && TextCursor(window.lines_from(at), 0, layout.dialect).find_record(1);
  };
  for (const char* mark : {"# ", "% "}) {
    const std::size_t at = find_in_file(text, mark, layout.header.body_offset, starts_record);
    if (at != std::string_view::npos) return at;
  }
  return std::nullopt;
}

std::vector<std::string> notes_on(const Layout& layout, const TextIndex& index) {
  const FileBytes& text = index.text();
  std::vector<std::string> notes{layout.separator_doubt, layout.header.doubt};
  std::erase(notes, "");
  if (const TextIndex::Overlong& overlong = index.overlong(); overlong.rows > 0) {
    notes.push_back(
        fmt::format("{} more cells than there are columns, first on line {}; a cell with the separator in it "
                    "needs quotes",
                    counted(overlong.rows, "row") + (overlong.rows == 1 ? " has" : " have"),
                    line_number(text, overlong.first_offset)));
  }
  if (layout.announced_rows > index.rows()) {
    notes.push_back(fmt::format("it announces {} and has {}, so it may be cut short",
                                counted(*layout.announced_rows, "row"), format_count(index.rows())));
  }
  if (const std::optional<std::size_t> offset = first_marked_record(text, layout)) {
    notes.push_back(
        fmt::format("line {} starts like a comment, and was read as a record because its cells fit",
                    line_number(text, *offset)));
  }
  if (ends_with_totals(index)) {
    notes.push_back(fmt::format("line {} looks like a row of totals, and was read like any other",
                                index.line_of(index.rows() - 1)));
  }
  return notes;
}

std::string format_of(char separator) {
  return separator == '\t' ? "TSV" : separator == blanks ? "text" : "CSV";
}

}  // namespace

Contents read_delimited(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress) {
  const SharedBytes text = unmarked(narrowed(bytes, progress.part(0, 0.1)));
  if (std::optional<Contents> other = read_structured_text(text, options, progress.part(0.1, 1)))
    return std::move(*other);
  const Layout layout = checked_layout(*text, options);
  const TextHeader& header = layout.header;

  const std::size_t expected_columns = header.names.empty() ? layout.dialect.width : header.names.size();
  TextIndex index(text, header.body_offset, layout.dialect, expected_columns, progress.part(0.1, 0.7));
  Contents contents{.format = format_of(layout.dialect.separator), .notes = notes_on(layout, index)};

  std::vector<DecimalMark> marks;
  if (!options.decimal) marks = find_decimal_marks(index, header.body_offset, progress.part(0.7, 1));
  std::vector<TextColumn> columns(std::max(index.columns(), header.names.size()));
  marks.resize(columns.size(), {options.decimal.value_or('.')});
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = {i < header.names.size() ? header.names[i] : "", marks[i].mark, !options.decimal};
    if (!marks[i].doubt.empty()) contents.column_notes[i] = marks[i].doubt;
  }

  contents.table = std::make_shared<TextTable>(std::move(index), std::move(columns));
  return contents;
}

}  // namespace nearglow
