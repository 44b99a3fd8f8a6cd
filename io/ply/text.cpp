#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "io/byte_stream.h"
#include "io/ply/body.h"
#include "io/text/counted_lines.h"
#include "io/trailing_bytes.h"

namespace nearglow {
namespace {

/// One list of one record. Its items lie between the two offsets.
struct List {
  std::size_t property = 0;
  std::uint64_t items = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Reads a length and as many items, and stops at the end of the last. Empty if the line lacks any of them.
std::optional<List> take_list(TextCursor& cursor, std::size_t property) {
  const std::string_view length = cursor.take_cell().text;
  List list{.property = property, .begin = cursor.offset()};
  const auto [end, failure] = std::from_chars(length.data(), length.data() + length.size(), list.items);
  if (failure != std::errc{} || end != length.data() + length.size()) return std::nullopt;
  for (std::uint64_t item = 0; item < list.items; ++item) {
    if (!cursor.next_cell()) return std::nullopt;
    cursor.take_cell();
  }
  list.end = cursor.offset();
  return list;
}

/// Calls `use` on each list in the lines from `offset` to the end of `text`.
template <class Use>
void for_each_list(std::string_view text, std::size_t offset, const PlyElement& element,
                   const ProgressRange& progress, const Use& use) {
  const Dialect dialect{.separator = blanks};
  for (TextCursor cursor(text, offset, dialect); cursor.find_record();) {
    const std::size_t start = cursor.offset();
    bool has_more = true;
    for (std::size_t property = 0; has_more && property < element.properties.size(); ++property) {
      if (!element.properties[property].length_type) {
        cursor.take_cell();
      } else if (const std::optional<List> list = take_list(cursor, property)) {
        use(*list);
      } else {
        throw Error(fmt::format("line {} lacks the length or some items of the list {}",
                                line_number(text, start), excerpt(element.properties[property].name)));
      }
      has_more = cursor.next_cell();
    }
    if (has_more) cursor.skip_line();
    progress.report(static_cast<double>(start) / static_cast<double>(text.size()));
  }
}

}  // namespace

Contents read_text_ply(Buffer<char> bytes, const PlyHeader& header, const ProgressRange& progress) {
  std::size_t begin = header.data_offset;
  for (const PlyElement& element : header.before) {
    if (element.properties.empty()) continue;  // Its lines are blank.
    begin = pass_lines(view_of(bytes), begin, element.count, element.noun(), progress.part(0, 0));
  }
  const PlyElement& points = header.points;
  const std::size_t end =
      pass_lines(view_of(bytes), begin, points.count, points.noun(), progress.part(0, 0.2));
  const std::string_view text = view_of(bytes).substr(0, end);

  PlyShape shape(points);
  if (points.has_lists()) {
    for_each_list(text, begin, points, progress.part(0.2, 0.4),
                  [&](const List& list) { shape.add_length(list.property, list.items); });
  }
  std::vector<std::string> notes = shape.notes();
  if (!notes.empty()) {
    for_each_list(text, begin, points, progress.part(0.4, 0.6), [&](const List& list) {
      if (shape.is_ragged(list.property))
        std::fill(bytes.data() + list.begin, bytes.data() + list.end, blanks);
    });
  }

  if (header.after.empty()) note_trailing_bytes(view_of(bytes).substr(end), notes);

  std::vector<TextColumn> columns;
  for (const PlyShape::Column& column : shape.columns()) {
    columns.push_back({.name = column.name, .is_padding = column.is_padding});
  }
  Contents contents =
      read_lines("PLY", std::move(bytes), begin, end, std::move(columns), progress.part(0.6, 1));
  contents.notes.insert(contents.notes.end(), notes.begin(), notes.end());
  return contents;
}

}  // namespace nearglow
