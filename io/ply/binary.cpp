#include <fmt/core.h>

#include <cstring>

#include "core/error.h"
#include "core/text.h"
#include "io/byte_stream.h"
#include "io/limits.h"
#include "io/ply/body.h"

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
std::optional<Value> value_at(std::string_view file, std::size_t offset, const PlyElement& element,
                              std::size_t index) {
  const PlyProperty& property = element.properties[index];
  const std::size_t head_bytes = property.length_type.value_or(property.type).size_bytes;
  if (head_bytes > file.size() - offset) return std::nullopt;
  const double length = property.length_type ? number_at(&file[offset], *property.length_type) : 0;
  const std::size_t most_items = (file.size() - offset - head_bytes) / property.type.size_bytes;
  if (!(length >= 0 && length <= static_cast<double>(most_items))) return std::nullopt;
  const auto items = static_cast<std::uint64_t>(length);
  return Value{index, offset, head_bytes, items, head_bytes + items * property.type.size_bytes};
}

/// Calls `use` on each value of the element that starts at `offset`, and returns where it ends.
template <class Use>
std::size_t for_each_value(std::string_view file, std::size_t offset, const PlyElement& element,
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
std::size_t measure(std::string_view file, std::size_t offset, const PlyElement& element, PlyShape& shape,
                    const ProgressRange& progress) {
  require_room(element.count, element.noun(), least_bytes(element), file.size() - offset);
  if (!element.has_lists()) return offset + element.count * least_bytes(element);
  return for_each_value(file, offset, element, progress,
                        [&](const Value& value) { shape.add_length(value.property, value.items); });
}

void drop_ragged_items(Buffer<char>& bytes, std::size_t offset, const PlyElement& element,
                       const PlyShape& shape, const ProgressRange& progress) {
  char* out = bytes.data() + offset;
  for_each_value(view_of(bytes), offset, element, progress, [&](const Value& value) {
    const std::size_t kept_bytes = shape.is_ragged(value.property) ? value.head_bytes : value.size_bytes;
    std::memmove(out, bytes.data() + value.offset, kept_bytes);
    out += kept_bytes;
  });
}

std::vector<BinaryColumn> columns_from(std::size_t offset, const PlyShape& shape) {
  std::vector<BinaryColumn> columns;
  std::size_t record_bytes = 0;
  for (const PlyShape::Column& column : shape.columns()) {
    if (!column.is_padding) columns.push_back({column.name, column.type, offset + record_bytes});
    record_bytes += column.type.size_bytes;
  }
  for (BinaryColumn& column : columns) {
    column.stride_bytes = record_bytes;
  }
  return columns;
}

}  // namespace

Contents read_binary_ply(Buffer<char> bytes, const PlyHeader& header, const ProgressRange& progress) {
  std::size_t offset = header.data_offset;
  for (const PlyElement& element : header.before) {
    PlyShape unused(element);
    offset = measure(view_of(bytes), offset, element, unused, progress.part(0, 0));
  }
  PlyShape shape(header.points);
  measure(view_of(bytes), offset, header.points, shape, progress.part(0, 0.5));

  std::vector<std::string> notes = shape.notes();
  if (!notes.empty()) drop_ragged_items(bytes, offset, header.points, shape, progress.part(0.5, 1));
  return {"PLY",
          std::make_shared<BinaryTable>(std::move(bytes), columns_from(offset, shape), header.points.count),
          std::move(notes)};
}

}  // namespace nearglow
