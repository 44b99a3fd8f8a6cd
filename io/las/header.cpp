#include "io/las/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

namespace at = las_offsets;

/// Reads `count` records from `offset`. Writers miscount them, so running out of bytes is not an error.
template <class Length>
void add_records(const FileBytes& file, std::uint64_t offset, std::uint32_t count, std::size_t payload_at,
                 LasHeader& header) {
  constexpr std::size_t user_bytes = 16;
  const auto record_in = [&](std::string_view bytes, std::size_t length) {
    return LasRecord{las_text(bytes.substr(at::record_user, user_bytes)),
                     little_endian_at<std::uint16_t>(bytes, at::record_id),
                     bytes.substr(payload_at),
                     bytes,
                     payload_at == at::late_record_payload,
                     offset,
                     offset + payload_at + length};
  };
  for (; count > 0; --count, offset = header.records.back().end) {
    HeldBytes bytes = file.read(offset, payload_at);
    if (bytes.view.size() < payload_at) return;
    const auto length = little_endian_at<Length>(bytes.view, at::record_length);
    if (length > file.size() - offset - payload_at) return;
    if (!record_in(bytes.view, length).holds_waveforms()) bytes = file.read(offset, payload_at + length);
    header.records.push_back(record_in(bytes.view, length));
    if (bytes.owner) header.late_bytes.push_back(std::move(bytes));
  }
}

void read_point_format(std::string_view file, LasHeader& header) {
  constexpr int compression_bits = 0xC0;
  constexpr int last_format = 10;
  const int code = little_endian_at<std::uint8_t>(file, at::point_format);
  header.is_compressed = (code & compression_bits) != 0;
  header.format = {code & ~compression_bits};
  if (header.format.number > last_format) {
    throw Error(
        fmt::format("its header has point format {}; 0 to {} are known", header.format.number, last_format));
  }
  header.point_bytes = little_endian_at<std::uint16_t>(file, at::point_bytes);
  if (header.point_bytes < header.format.size_bytes()) {
    throw Error(fmt::format("its header gives a point {} bytes, and point format {} needs {}",
                            header.point_bytes, header.format.number, header.format.size_bytes()));
  }
}

Scaling axis_scaling(std::string_view file, std::size_t axis) {
  const Scaling scaling{little_endian_at<double>(file, at::scales + axis * sizeof(double)),
                        little_endian_at<double>(file, at::origins + axis * sizeof(double))};
  // Some writers of flat data give z no scale, which does no harm.
  if (!std::isfinite(scaling.scale) || !std::isfinite(scaling.offset) || (scaling.scale == 0 && axis < 2)) {
    throw Error(fmt::format("its header gives {} a scale of {} and an offset of {}", "xyz"[axis],
                            scaling.scale, scaling.offset));
  }
  return Scaling::fixed_point(scaling.scale, scaling.offset);
}

/// Reads the fields that LAS 1.3 and 1.4 added, if `fields`, the public header block, is long enough.
void read_later_fields(const FileBytes& file, std::string_view fields, LasHeader& header) {
  const auto end_points_at = [&](std::uint64_t offset) {
    if (offset > header.points_offset) header.points_end = std::min<std::uint64_t>(header.points_end, offset);
  };
  if (header.minor_version < 3 || fields.size() < at::late_records_offset) return;
  if (header.format.has_waveform())
    header.waveforms_offset = little_endian_at<std::uint64_t>(fields, at::waveforms_offset);
  end_points_at(header.waveforms_offset);

  if (header.minor_version < 4 || fields.size() < at::end_in_1_4) return;
  if (const Row points = little_endian_at<std::uint64_t>(fields, at::point_count); points > 0)
    header.points = points;
  const auto offset = little_endian_at<std::uint64_t>(fields, at::late_records_offset);
  const auto count = little_endian_at<std::uint32_t>(fields, at::late_record_count);
  if (count == 0 || offset < header.points_offset) return;
  end_points_at(offset);
  const std::size_t early_records = header.records.size();
  add_records<std::uint64_t>(file, offset, count, at::late_record_payload, header);
  if (header.records.size() == early_records + count) header.records_end = header.records.back().end;
}

}  // namespace

const LasRecord* LasHeader::find(std::string_view user, std::uint16_t id) const {
  for (const LasRecord& record : records) {
    if (record.user == user && record.id == id) return &record;
  }
  return nullptr;
}

LasHeader parse_las_header(std::string_view file) {
  return parse_las_header(*borrowed_bytes(file));
}

LasHeader parse_las_header(const FileBytes& file) {
  constexpr std::size_t shortest_header_bytes = at::waveforms_offset;
  if (file.size() < shortest_header_bytes) {
    throw Error(fmt::format("it is cut short at byte {}, within its header", file.size()));
  }
  const HeldBytes fields = file.read(0, shortest_header_bytes);
  LasHeader header{.minor_version = little_endian_at<std::uint8_t>(fields.view, at::minor_version),
                   .encoding = little_endian_at<std::uint16_t>(fields.view, at::encoding)};
  if (const int major = little_endian_at<std::uint8_t>(fields.view, at::major_version); major != 1) {
    throw Error(fmt::format("it is LAS {}.{}; 1.0 to 1.4 are known", major, header.minor_version));
  }
  read_point_format(fields.view, header);
  header.axes = {axis_scaling(fields.view, 0), axis_scaling(fields.view, 1), axis_scaling(fields.view, 2)};
  header.points = little_endian_at<std::uint32_t>(fields.view, at::legacy_point_count);
  header.points_offset = little_endian_at<std::uint32_t>(fields.view, at::points_offset);
  header.points_end = header.records_end = file.size();
  if (header.points_offset < shortest_header_bytes || header.points_offset > file.size()) {
    throw Error(fmt::format("it is cut short or damaged: its header puts the points at byte {} of {}",
                            header.points_offset, file.size()));
  }

  header.before_points = file.read(0, header.points_offset);
  const std::string_view before_points = header.before_points.view;
  header.header_bytes =
      std::clamp<std::size_t>(little_endian_at<std::uint16_t>(fields.view, at::header_bytes),
                              shortest_header_bytes, header.points_offset);
  add_records<std::uint16_t>(*borrowed_bytes(before_points), header.header_bytes,
                             little_endian_at<std::uint32_t>(fields.view, at::record_count),
                             at::record_payload, header);
  read_later_fields(file, before_points.substr(0, header.header_bytes), header);
  return header;
}

}  // namespace nearglow
