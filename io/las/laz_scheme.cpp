#include "io/las/laz_scheme.h"

#include <fmt/core.h>

#include <limits>

#include "core/error.h"
#include "core/text.h"
#include "io/limits.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

/// Byte offsets in the LASzip record. Each item is a type, a size and a version.
constexpr std::size_t compressor_at = 0;
constexpr std::size_t chunk_points_at = 12;
constexpr std::size_t item_count_at = 32;
constexpr std::size_t items_at = 34;
constexpr std::size_t item_bytes = 6;

enum Compressor : std::uint16_t { one_stream = 1, chunks = 2, layered_chunks = 3 };

enum ItemType : std::uint16_t {
  legacy_extra = 0,
  legacy_point = 6,
  legacy_time = 7,
  legacy_color = 8,
  legacy_waveform = 9,
  point = 10,
  color = 11,
  color_and_infrared = 12,
  waveform = 13,
  extra = 14,
};

[[noreturn]] void fail_on_items(LasPointFormat format) {
  throw Error(
      fmt::format("its LASzip record lists fields or sizes that do not match its header's point format {}",
                  format.number));
}

using Item = LazScheme::Item;

std::vector<Item> items_of(const LasHeader& header) {
  const LasPointFormat format = header.format;
  const std::size_t extra_bytes = header.extra_bytes();
  std::vector<Item> items;
  if (format.is_extended()) {
    items.push_back({point, 30, 9});
    if (format.has_color())
      items.push_back(format.has_infrared() ? Item{color_and_infrared, 8, 2} : Item{color, 6, 1});
    if (format.has_waveform()) items.push_back({waveform, 29, 1});
    if (extra_bytes > 0) items.push_back({extra, extra_bytes, extra_bytes});
  } else {
    items.push_back({legacy_point, 20});
    if (format.has_time()) items.push_back({legacy_time, 8});
    if (format.has_color()) items.push_back({legacy_color, 6});
    if (format.has_waveform()) items.push_back({legacy_waveform, 29});
    if (extra_bytes > 0) items.push_back({legacy_extra, extra_bytes});
  }
  return items;
}

void read_versions(std::string_view record, LasPointFormat format, std::vector<Item>& items) {
  if (little_endian_at<std::uint16_t>(record, item_count_at) < items.size()) fail_on_items(format);
  std::size_t at = items_at;
  for (Item& item : items) {
    if (little_endian_at<std::uint16_t>(record, at) != item.type ||
        little_endian_at<std::uint16_t>(record, at + 2) != item.size_bytes) {
      fail_on_items(format);
    }
    item.version = little_endian_at<std::uint16_t>(record, at + 4);
    const int oldest = format.is_extended() ? 2 : 1;
    const int newest = format.is_extended() ? 4 : 2;
    if (item.version < oldest || item.version > newest) {
      throw Error(
          fmt::format("its LASzip record has the unknown version {} of item {}", item.version, item.type));
    }
    if (item.type == legacy_waveform) item.version = 1;  // It has no other, but some writers say 2.
    at += item_bytes;
  }
}

}  // namespace

LazScheme::LazScheme(const LasHeader& header)
    : format(header.format), point_bytes(header.point_bytes), items(items_of(header)) {
  const LasRecord* record = header.find(laz_record_user, laz_record_id);
  if (record == nullptr) throw Error("its header says that it is compressed, and it has no LASzip record");
  if (header.extra_bytes() > max_laz_extra_bytes) {
    throw Error(fmt::format("its points have {}, and the limit for LAZ is {}",
                            counted(header.extra_bytes(), "extra byte"), format_count(max_laz_extra_bytes)));
  }
  const auto compressor = little_endian_at<std::uint16_t>(record->payload, compressor_at);
  if (format.is_extended() ? compressor != layered_chunks
                           : compressor != chunks && compressor != one_stream) {
    throw Error(fmt::format("its LASzip record has compressor {}, which is unknown for point format {}",
                            compressor, format.number));
  }
  has_chunks = compressor != one_stream;
  const auto stated = little_endian_at<std::uint32_t>(record->payload, chunk_points_at);
  if (stated != 0 && stated != std::numeric_limits<std::uint32_t>::max()) chunk_points = stated;
  read_versions(record->payload, format, items);
  for (const Item& item : items) {
    layers += item.layers;
  }
}

std::string LazScheme::file_start(std::uint32_t points, std::uint32_t points_per_chunk,
                                  bool has_table) const {
  namespace at = las_offsets;
  constexpr std::size_t record_at = at::end_in_1_4;
  constexpr std::size_t scheme_at = record_at + at::record_payload;
  const std::size_t points_at = scheme_at + items_at + items.size() * item_bytes;
  std::string start(points_at + sizeof(std::uint64_t), '\0');

  start.replace(0, 4, "LASF");
  start[at::major_version] = 1;
  start[at::minor_version] = 4;
  put_little_endian<std::uint16_t>(record_at, &start[at::header_bytes]);
  put_little_endian(static_cast<std::uint32_t>(points_at), &start[at::points_offset]);
  put_little_endian<std::uint32_t>(1, &start[at::record_count]);
  start[at::point_format] = static_cast<char>(format.number | laz_format_bit);
  put_little_endian(static_cast<std::uint16_t>(point_bytes), &start[at::point_bytes]);
  put_little_endian<std::uint64_t>(points, &start[at::point_count]);

  start.replace(record_at + at::record_user, laz_record_user.size(), laz_record_user);
  put_little_endian(laz_record_id, &start[record_at + at::record_id]);
  put_little_endian(static_cast<std::uint16_t>(points_at - scheme_at), &start[record_at + at::record_length]);
  put_little_endian(format.is_extended() ? layered_chunks : chunks, &start[scheme_at + compressor_at]);
  put_little_endian(points_per_chunk, &start[scheme_at + chunk_points_at]);
  char* out = put_little_endian(static_cast<std::uint16_t>(items.size()), &start[scheme_at + item_count_at]);
  for (const Item& item : items) {
    out = put_little_endian(item.type, out);
    out = put_little_endian(static_cast<std::uint16_t>(item.size_bytes), out);
    out = put_little_endian(item.version, out);
  }
  // The table's offset. One that points at itself says that there is no table.
  put_little_endian<std::uint64_t>(has_table ? start.size() : points_at, out);
  return start;
}

}  // namespace nearglow
