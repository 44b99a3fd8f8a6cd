// PCD, of the Point Cloud Library: a header, then lines of text, records, or LZF-packed arrays of each field.

#include <fmt/core.h>
#include <lzf.h>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/byte_stream.h"
#include "io/bytes/spool.h"
#include "io/bytes/window.h"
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
Contents read_binary(SharedBytes bytes, std::size_t offset, const std::vector<PcdField>& fields, Row points,
                     bool by_field) {
  const std::size_t point_bytes = record_bytes(fields);
  require_room(points, "point", point_bytes, bytes->size() - offset);
  Contents contents{"PCD"};
  if (!by_field) note_trailing_bytes(*bytes, offset + points * point_bytes, contents.notes);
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

Contents read_ascii(const SharedBytes& bytes, const PcdHeader& header, const ProgressRange& progress) {
  std::vector<TextColumn> columns;
  for (const PcdField& field : header.fields) {
    for (std::size_t item = 0; item < field.count; ++item) {
      columns.push_back({.name = name_of(field, item), .is_padding = field.is_padding()});
    }
  }
  const std::size_t end =
      pass_lines(*bytes, header.data_offset, header.points, "point", progress.part(0, 0.3));
  Contents contents = read_lines("PCD", slice_of(bytes, 0, end), header.data_offset, std::move(columns),
                                 progress.part(0.3, 1));
  note_trailing_bytes(*bytes, end, contents.notes);
  return contents;
}

/// What the packed bytes start with. Anything may follow them.
struct LzfSizes {
  std::uint32_t packed_bytes;
  std::uint32_t unpacked_bytes;
};

LzfSizes lzf_sizes(const FileBytes& file, const PcdHeader& header) {
  const HeldBytes sizes = file.read(header.data_offset, sizeof(LzfSizes));
  return {little_endian_at<std::uint32_t>(sizes.view, 0), little_endian_at<std::uint32_t>(sizes.view, 4)};
}

/// LZF can only be unpacked whole, so the arrays pass through memory even if they end up on disk.
SharedBytes unpack_lzf(const FileBytes& file, const PcdHeader& header) {
  constexpr std::uint64_t best_lzf_ratio = 88;  // A reference of 3 bytes repeats at most 264.
  const auto [packed_bytes, unpacked_bytes] = lzf_sizes(file, header);
  const std::size_t start = header.data_offset + sizeof(LzfSizes);
  require_room(packed_bytes, "packed byte", 1, file.size() - start);
  if (unpacked_bytes > packed_bytes * best_lzf_ratio) {
    throw Error(fmt::format("its packed data is damaged: {} cannot unpack to {}",
                            counted(packed_bytes, "byte"), format_count(unpacked_bytes)));
  }
  Buffer<char> arrays(unpacked_bytes, "its unpacked contents");
  if (unpacked_bytes > 0 && lzf_decompress(file.read(start, packed_bytes).view.data(), packed_bytes,
                                           arrays.data(), unpacked_bytes) != unpacked_bytes) {
    throw Error(fmt::format("its packed data is damaged: it does not unpack to the {} it promises",
                            counted(unpacked_bytes, "byte")));
  }
  if (!file.disk()) return bytes_in_memory(std::move(arrays));
  Spool spool(file.disk());
  spool.append(view_of(arrays));
  return spool.finish();
}

}  // namespace

double unpacked_pcd_bytes(const SharedBytes& bytes) {
  const PcdHeader header = parse_head(*bytes, parse_pcd_header);
  return header.encoding == PcdHeader::Encoding::binary_compressed ? lzf_sizes(*bytes, header).unpacked_bytes
                                                                   : 0;
}

Contents read_pcd(const SharedBytes& bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  const PcdHeader header = parse_head(*bytes, parse_pcd_header);
  if (header.encoding == PcdHeader::Encoding::ascii) return read_ascii(bytes, header, progress);
  if (header.encoding == PcdHeader::Encoding::binary)
    return read_binary(bytes, header.data_offset, header.fields, header.points,
                       /*by_field=*/false);

  SharedBytes arrays = unpack_lzf(*bytes, header);
  // Some writers store an array for padding, and others do not.
  std::vector<PcdField> fields = header.fields;
  if (arrays->size() / record_bytes(fields) < header.points) {
    std::erase_if(fields, [](const PcdField& field) { return field.is_padding(); });
  }
  Contents contents = read_binary(std::move(arrays), 0, fields, header.points, /*by_field=*/true);
  const std::size_t end = header.data_offset + sizeof(LzfSizes) + lzf_sizes(*bytes, header).packed_bytes;
  note_trailing_bytes(*bytes, end, contents.notes);
  return contents;
}

}  // namespace nearglow
