// PCD, of the Point Cloud Library: a header, then lines of text, records, or LZF-packed arrays of each field.

#include <fmt/core.h>
#include <lzf.h>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/byte_stream.h"
#include "io/formats.h"
#include "io/limits.h"
#include "io/little_endian.h"
#include "io/pcd/header.h"
#include "io/text/counted_lines.h"

namespace nearglow {
namespace {

std::string name_of(const PcdField& field, std::size_t item) {
  return field.count == 1 ? field.name : item_name(field.name, item);
}

/// A colour that is declared a float is only bits, and many of those are NaN as a float.
BinaryType type_of(const PcdField& field) {
  const std::string name = folded(field.name);
  const bool is_color = (name == "rgb" || name == "rgba") && field.count == 1 && field.type.size_bytes == 4;
  return is_color ? BinaryType{BinaryType::Kind::unsigned_integer, 4} : field.type;
}

std::size_t record_bytes(const std::vector<PcdField>& fields) {
  std::size_t bytes = 0;
  for (const PcdField& field : fields) {
    bytes += field.size_bytes();
  }
  return bytes;
}

void add_columns(const PcdField& field, std::size_t offset_bytes, std::size_t stride_bytes,
                 std::vector<BinaryColumn>& columns) {
  for (std::size_t item = 0; item < field.count && !field.is_padding(); ++item) {
    columns.push_back(
        {name_of(field, item), type_of(field), offset_bytes + item * field.type.size_bytes, stride_bytes});
  }
}

Contents read_ascii(Buffer<char> bytes, const PcdHeader& header, const ProgressRange& progress) {
  std::vector<TextColumn> columns;
  for (const PcdField& field : header.fields) {
    for (std::size_t item = 0; item < field.count; ++item) {
      columns.push_back({.name = name_of(field, item), .is_padding = field.is_padding()});
    }
  }
  const std::size_t end =
      pass_lines(view_of(bytes), header.data_offset, header.points, "point", progress.part(0, 0.3));
  return read_lines(std::move(bytes), header.data_offset, end, std::move(columns), progress.part(0.3, 1));
}

Contents read_records(Buffer<char> bytes, const PcdHeader& header) {
  const std::size_t stride_bytes = record_bytes(header.fields);
  require_room(header.points, "point", stride_bytes, bytes.size() - header.data_offset);
  std::vector<BinaryColumn> columns;
  std::size_t offset = header.data_offset;
  for (const PcdField& field : header.fields) {
    add_columns(field, offset, stride_bytes, columns);
    offset += field.size_bytes();
  }
  return {.table = std::make_shared<BinaryTable>(std::move(bytes), std::move(columns), header.points)};
}

/// `data` is the packed size, the unpacked size and the packed bytes. Anything may follow them.
Buffer<char> unpack_lzf(std::string_view data) {
  constexpr std::uint64_t best_lzf_ratio = 88;  // A reference of 3 bytes repeats at most 264.
  const auto packed_bytes = little_endian_at<std::uint32_t>(data, 0);
  const auto unpacked_bytes = little_endian_at<std::uint32_t>(data, 4);
  data.remove_prefix(8);
  require_room(packed_bytes, "packed byte", 1, data.size());
  if (unpacked_bytes > packed_bytes * best_lzf_ratio) {
    throw Error(fmt::format("its packed data is damaged: {} cannot unpack to {}",
                            counted(packed_bytes, "byte"), format_count(unpacked_bytes)));
  }
  Buffer<char> arrays(unpacked_bytes, "its unpacked contents");
  if (unpacked_bytes > 0 &&
      lzf_decompress(data.data(), packed_bytes, arrays.data(), unpacked_bytes) != unpacked_bytes) {
    throw Error(fmt::format("its packed data is damaged: it does not unpack to the {} it promises",
                            counted(unpacked_bytes, "byte")));
  }
  return arrays;
}

Contents read_arrays(std::string_view file, const PcdHeader& header) {
  Buffer<char> arrays = unpack_lzf(file.substr(header.data_offset));
  // Some writers store an array for padding, and others do not.
  std::vector<PcdField> fields = header.fields;
  if (arrays.size() / record_bytes(fields) < header.points) {
    std::erase_if(fields, [](const PcdField& field) { return field.is_padding(); });
  }
  require_room(header.points, "point", record_bytes(fields), arrays.size());

  std::vector<BinaryColumn> columns;
  std::size_t offset = 0;
  for (const PcdField& field : fields) {
    add_columns(field, offset, field.size_bytes(), columns);
    offset += header.points * field.size_bytes();
  }
  return {.table = std::make_shared<BinaryTable>(std::move(arrays), std::move(columns), header.points)};
}

Contents read_data(Buffer<char> bytes, const PcdHeader& header, const ProgressRange& progress) {
  if (header.encoding == PcdHeader::Encoding::ascii) return read_ascii(std::move(bytes), header, progress);
  if (header.encoding == PcdHeader::Encoding::binary) return read_records(std::move(bytes), header);
  return read_arrays(view_of(bytes), header);
}

}  // namespace

Contents read_pcd(Buffer<char> bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  const PcdHeader header = parse_pcd_header(view_of(bytes));
  Contents contents = read_data(std::move(bytes), header, progress);
  contents.format = "PCD";
  return contents;
}

}  // namespace nearglow
