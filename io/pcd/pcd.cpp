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
#include "io/trailing_bytes.h"

namespace nearglow {
namespace {

std::string name_of(const PcdField& field, std::size_t item) {
  return field.count == 1 ? field.name : item_name(field.name, item);
}

/// Packed RGB is often declared a float, but is read as an integer: many colours' bit patterns are NaN.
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

/// The binary data at `offset`: a record for each point, or else an array for each field.
Contents read_binary(Buffer<char> bytes, std::size_t offset, const std::vector<PcdField>& fields, Row points,
                     bool by_field) {
  const std::size_t point_bytes = record_bytes(fields);
  require_room(points, "point", point_bytes, bytes.size() - offset);
  Contents contents{"PCD"};
  if (!by_field) note_trailing_bytes(view_of(bytes).substr(offset + points * point_bytes), contents.notes);
  std::vector<BinaryColumn> columns;
  for (const PcdField& field : fields) {
    for (std::size_t item = 0; item < field.count && !field.is_padding(); ++item) {
      columns.push_back({name_of(field, item), type_of(field), offset + item * field.type.size_bytes,
                         by_field ? field.size_bytes() : point_bytes});
    }
    offset += (by_field ? points : 1) * field.size_bytes();
  }
  contents.table = std::make_shared<BinaryTable>(std::move(bytes), std::move(columns), points);
  return contents;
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
  const std::string_view rest = view_of(bytes).substr(end);
  Contents contents =
      read_lines("PCD", std::move(bytes), header.data_offset, end, std::move(columns), progress.part(0.3, 1));
  note_trailing_bytes(rest, contents.notes);
  return contents;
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

}  // namespace

Contents read_pcd(Buffer<char> bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  const PcdHeader header = parse_pcd_header(view_of(bytes));
  if (header.encoding == PcdHeader::Encoding::ascii) return read_ascii(std::move(bytes), header, progress);
  if (header.encoding == PcdHeader::Encoding::binary)
    return read_binary(std::move(bytes), header.data_offset, header.fields, header.points,
                       /*by_field=*/false);

  Buffer<char> arrays = unpack_lzf(view_of(bytes).substr(header.data_offset));
  // Some writers store an array for padding, and others do not.
  std::vector<PcdField> fields = header.fields;
  if (arrays.size() / record_bytes(fields) < header.points) {
    std::erase_if(fields, [](const PcdField& field) { return field.is_padding(); });
  }
  Contents contents = read_binary(std::move(arrays), 0, fields, header.points, /*by_field=*/true);
  const std::size_t end =
      header.data_offset + 8 + little_endian_at<std::uint32_t>(view_of(bytes), header.data_offset);
  note_trailing_bytes(view_of(bytes).substr(end), contents.notes);
  return contents;
}

}  // namespace nearglow
