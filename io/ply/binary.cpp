#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"
#include "io/bytes/spool.h"
#include "io/bytes/window.h"
#include "io/limits.h"
#include "io/ply/body.h"
#include "io/trailing_bytes.h"

namespace nearglow {
namespace {

/// One property of one record.
struct Value {
  std::size_t property = 0;
  std::size_t offset = 0;
  std::size_t head_bytes = 0;  ///< Of a plain value, or of a list's length.
  std::uint64_t items = 0;
  std::size_t size_bytes = 0;
};

/// A record's size if its lists are empty.
std::size_t least_bytes(const PlyElement& element) {
  std::size_t bytes = 0;
  for (const PlyProperty& property : element.properties) {
    bytes += property.length_type.value_or(property.type).size_bytes;
  }
  return bytes;
}

/// Empty if the value does not lie within the file.
std::optional<Value> value_at(ByteWindow& file, std::size_t offset, const PlyElement& element,
                              std::size_t index) {
  const PlyProperty& property = element.properties[index];
  const std::size_t head_bytes = property.length_type.value_or(property.type).size_bytes;
  if (head_bytes > file.file_size() - offset) return std::nullopt;
  const double length =
      property.length_type ? number_at(file.from(offset, head_bytes).data(), *property.length_type) : 0;
  const std::size_t most_items = (file.file_size() - offset - head_bytes) / property.type.size_bytes;
  if (!(length >= 0 && length <= static_cast<double>(most_items))) return std::nullopt;
  const auto items = static_cast<std::uint64_t>(length);
  return Value{index, offset, head_bytes, items, head_bytes + items * property.type.size_bytes};
}

/// Calls `use` on each value of the element that starts at `offset`, and returns where it ends.
template <class Use>
std::size_t for_each_value(ByteWindow& file, std::size_t offset, const PlyElement& element,
                           const ProgressRange& progress, const Use& use) {
  constexpr Row rows_per_report = 64 << 10;
  for (Row row = 0; row < element.count; ++row) {
    for (std::size_t property = 0; property < element.properties.size(); ++property) {
      const std::optional<Value> value = value_at(file, offset, element, property);
      if (!value) {
        throw Error(fmt::format("it is cut short or damaged at byte {}, after {} of {}", offset,
                                format_count(row), counted(element.count, element.noun())));
      }
      use(*value);
      offset += value->size_bytes;
    }
    if (row % rows_per_report == 0)
      progress.report(static_cast<double>(row) / static_cast<double>(element.count));
  }
  return offset;
}

/// Checks that the element lies within the file, and returns where it ends.
std::size_t measure(const FileBytes& file, std::size_t offset, const PlyElement& element, PlyShape& shape,
                    const ProgressRange& progress) {
  require_room(element.count, element.noun(), least_bytes(element), file.size() - offset);
  if (!element.has_lists()) return offset + element.count * least_bytes(element);
  ByteWindow window(file);
  return for_each_value(window, offset, element, progress,
                        [&](const Value& value) { shape.add_length(value.property, value.items); });
}

/// A copy of the element's records.
SharedBytes without_ragged_items(const FileBytes& file, std::size_t offset, const PlyElement& element,
                                 const PlyShape& shape, const ProgressRange& progress) {
  Spool records(file.disk());
  ByteWindow window(file);
  for_each_value(window, offset, element, progress, [&](const Value& value) {
    const std::size_t kept_bytes = shape.is_ragged(value.property) ? value.head_bytes : value.size_bytes;
    records.append(window.from(value.offset, kept_bytes).substr(0, kept_bytes));
  });
  return records.finish();
}

std::vector<BinaryColumn> columns_from(const PlyShape& shape) {
  std::vector<BinaryColumn> columns;
  std::size_t record_bytes = 0;
  for (const PlyShape::Column& column : shape.columns()) {
    if (!column.is_padding) columns.push_back({column.name, column.type, record_bytes});
    record_bytes += column.type.size_bytes;
  }
  for (BinaryColumn& column : columns) {
    column.stride_bytes = record_bytes;
  }
  return columns;
}

bool is_text_element(const PlyElement& element) {
  return element.name == "text" && element.properties.size() == 1 && element.has_lists() &&
         element.properties.front().type.size_bytes == 1;
}

/// Reads the element "text" at `offset` into memory, and moves past it.
std::shared_ptr<const std::vector<std::string_view>> read_texts(const SharedBytes& file, std::size_t& offset,
                                                                const PlyElement& element,
                                                                const ProgressRange& progress) {
  struct Texts {
    SharedBytes file;
    HeldBytes bytes;
    std::vector<std::string_view> views;
  };
  PlyShape unused(element);
  const std::size_t begin =
      std::exchange(offset, measure(*file, offset, element, unused, progress.part(0, 0.5)));
  require_host_memory(element.count, sizeof(std::string_view), counted(element.count, "text"));
  const auto texts = std::make_shared<Texts>(Texts{file, file->read(begin, offset - begin)});
  texts->views.reserve(element.count);
  const SharedBytes held = borrowed_bytes(texts->bytes.view);
  ByteWindow window(*held);
  for_each_value(window, 0, element, progress.part(0.5, 1), [&](const Value& value) {
    texts->views.push_back(texts->bytes.view.substr(value.offset + value.head_bytes, value.items));
  });
  return {texts, &texts->views};
}

/// Makes one column of each pair that a comment declares to be the halves of a 64-bit integer.
std::vector<BinaryColumn> with_halves_joined(const std::vector<BinaryColumn>& columns,
                                             const PlyComments& comments) {
  using Kind = BinaryType::Kind;
  const auto is_half = [](const BinaryType& type) {
    return type.size_bytes == 4 && type.order == std::endian::little && type.kind != Kind::floating;
  };
  std::vector<BinaryColumn> joined;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    BinaryColumn& low = joined.emplace_back(columns[i]);
    const auto wide = comments.wide_integers.find(low.name.substr(0, low.name.rfind('_')));
    if (wide == comments.wide_integers.end() || low.name != wide->first + "_low" || i + 1 == columns.size())
      continue;
    const BinaryColumn& high = columns[i + 1];
    if (high.name != wide->first + "_high" || !is_half(low.type) || !is_half(high.type) ||
        high.offset_bytes != low.offset_bytes + 4)
      continue;
    low.name = wide->first;
    low.type = {wide->second ? Kind::signed_integer : Kind::unsigned_integer, 8};
    if (const auto missing = comments.missing.find(low.name); missing != comments.missing.end())
      low.no_data = missing->second;
    ++i;
  }
  return joined;
}

}  // namespace

Contents read_binary_ply(const SharedBytes& bytes, const PlyHeader& header, const ProgressRange& progress) {
  std::size_t offset = header.data_offset;
  for (const PlyElement& element : header.before) {
    PlyShape unused(element);
    offset = measure(*bytes, offset, element, unused, progress.part(0, 0));
  }
  PlyShape shape(header.points);
  std::size_t end = measure(*bytes, offset, header.points, shape, progress.part(0, 0.4));
  std::vector<std::string> notes = shape.notes();
  SharedBytes records =
      notes.empty() ? slice_of(bytes, offset, end)
                    : without_ragged_items(*bytes, offset, header.points, shape, progress.part(0.4, 0.8));

  const bool has_texts =
      !header.comments.texts.empty() && !header.after.empty() && is_text_element(header.after.front());
  const auto texts =
      has_texts ? read_texts(bytes, end, header.after.front(), progress.part(0.8, 1)) : nullptr;
  if (header.after.size() == (has_texts ? 1 : 0)) note_trailing_bytes(*bytes, end, notes);

  std::vector<BinaryColumn> columns = with_halves_joined(columns_from(shape), header.comments);
  for (BinaryColumn& column : columns) {
    if (header.comments.texts.contains(column.name)) {
      column.texts = texts;
      column.info.has_nulls = header.comments.texts.at(column.name);
      if (!texts)
        notes.push_back(
            fmt::format("it lacks the texts of {}, so their numbers are shown", excerpt(column.name)));
    }
    if (const auto real = header.comments.names.find(column.name); real != header.comments.names.end())
      column.name = real->second;
  }
  return {"PLY", std::make_shared<BinaryTable>(std::move(records), std::move(columns), header.points.count),
          std::move(notes)};
}

}  // namespace nearglow
