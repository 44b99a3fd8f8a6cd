#include <fmt/core.h>

#include <charconv>

#include "core/error.h"
#include "core/text.h"
#include "io/bytes/spool.h"
#include "io/bytes/window.h"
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

/// Calls `use` on each list in the record at `cursor`, whose text starts at `offset` in `file`.
template <class Use>
void take_lists(const FileBytes& file, std::size_t offset, TextCursor& cursor, const PlyElement& element,
                const Use& use) {
  const std::size_t start = offset + cursor.offset();
  bool has_more = true;
  for (std::size_t property = 0; has_more && property < element.properties.size(); ++property) {
    if (!element.properties[property].length_type) {
      cursor.take_cell();
    } else if (const std::optional<List> list = take_list(cursor, property)) {
      use(List{property, list->items, offset + list->begin, offset + list->end});
    } else {
      throw Error(fmt::format("line {} lacks the length or some items of the list {}",
                              line_number(file, start), excerpt(element.properties[property].name)));
    }
    has_more = cursor.next_cell();
  }
  if (has_more) cursor.skip_line();
}

/// The same for the lines from `offset` to the end of `text`.
template <class Use>
void for_each_list(const FileBytes& text, std::size_t offset, const PlyElement& element,
                   const ProgressRange& progress, const Use& use) {
  const Dialect dialect{.separator = blanks};
  for (ByteWindow window(text); offset < text.size();) {
    TextCursor cursor(window.lines_from(offset), 0, dialect);
    while (cursor.find_record()) {
      take_lists(text, offset, cursor, element, use);
      progress.report(static_cast<double>(offset + cursor.offset()) / static_cast<double>(text.size()));
    }
    offset += cursor.offset();
  }
}

/// A copy of `text` whose lines have the same numbers.
SharedBytes without_ragged_words(const FileBytes& text, std::size_t offset, const PlyElement& element,
                                 const PlyShape& shape, const ProgressRange& progress) {
  Spool copy(text.disk());
  ByteWindow window(text);
  std::size_t done = 0;
  const auto copy_to = [&](std::size_t end) {
    while (done < end) {
      const std::string_view some = window.from(done).substr(0, end - done);
      copy.append(some);
      done += some.size();
    }
  };
  for_each_list(text, offset, element, progress, [&](const List& list) {
    if (!shape.is_ragged(list.property)) return;
    copy_to(list.begin);
    done = list.end;
  });
  copy_to(text.size());
  return copy.finish();
}

}  // namespace

Contents read_text_ply(const SharedBytes& bytes, const PlyHeader& header, const ProgressRange& progress) {
  std::size_t begin = header.data_offset;
  for (const PlyElement& element : header.before) {
    if (element.properties.empty()) continue;  // Its lines are blank.
    begin = pass_lines(*bytes, begin, element.count, element.noun(), progress.part(0, 0));
  }
  const PlyElement& points = header.points;
  const std::size_t end = pass_lines(*bytes, begin, points.count, points.noun(), progress.part(0, 0.2));
  SharedBytes text = slice_of(bytes, 0, end);

  PlyShape shape(points);
  if (points.has_lists()) {
    for_each_list(*text, begin, points, progress.part(0.2, 0.4),
                  [&](const List& list) { shape.add_length(list.property, list.items); });
  }
  std::vector<std::string> notes = shape.notes();
  if (!notes.empty()) text = without_ragged_words(*text, begin, points, shape, progress.part(0.4, 0.6));
  if (header.after.empty()) note_trailing_bytes(*bytes, end, notes);

  std::vector<TextColumn> columns;
  for (const PlyShape::Column& column : shape.columns()) {
    columns.push_back({.name = column.name, .is_padding = column.is_padding});
  }
  Contents contents = read_lines("PLY", std::move(text), begin, std::move(columns), progress.part(0.6, 1));
  contents.notes.insert(contents.notes.end(), notes.begin(), notes.end());
  return contents;
}

}  // namespace nearglow
