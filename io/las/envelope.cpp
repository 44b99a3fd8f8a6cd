#include "io/las/envelope.h"

#include <algorithm>
#include <chrono>
#include <limits>

#include "io/little_endian.h"

namespace nearglow {
namespace {

namespace at = las_offsets;

std::size_t header_bytes_of_version(int minor_version) {
  return minor_version < 3    ? at::waveforms_offset
         : minor_version == 3 ? at::late_records_offset
                              : at::end_in_1_4;
}

void put_name(std::string_view name, char* field) {
  constexpr std::size_t field_bytes = 32;
  std::fill(std::ranges::copy(name, field).out, field + field_bytes, '\0');
}

/// Whether a record would be false of other points: LASzip's, a spatial index, or a second copy of the
/// counts.
bool depends_on_points(const LasRecord& record) {
  constexpr std::uint16_t lax_index_id = 30;
  return record.user == laz_record_user || record.user == "copc" || record.user == "entwine" ||
         record.user == "lascompatible" || record.user == "qgis" ||
         (record.user == "LAStools" && record.id == lax_index_id);
}

/// The record of waveforms with its header, or null. In LAS 1.3 it is the rest of the file.
SharedBytes waveform_record(const SharedBytes& file, const LasHeader& header) {
  for (const LasRecord& record : header.records) {
    if (record.holds_waveforms()) return slice_of(file, record.begin, record.end);
  }
  if (header.waveforms_offset <= header.points_offset) return nullptr;
  const HeldBytes start = file->read(header.waveforms_offset, at::late_record_payload);
  const bool is_there = start.view.size() == at::late_record_payload &&
                        little_endian_at<std::uint16_t>(start.view, at::record_id) == LasRecord::waveforms_id;
  return is_there ? slice_of(file, header.waveforms_offset, file->size()) : nullptr;
}

/// Appends the records before the points, and whatever lies between them and the points.
void add_early_records(const LasHeader& header, std::string& bytes) {
  std::uint32_t count = 0;
  std::size_t end = header.header_bytes;
  for (const LasRecord& record : header.records) {
    if (record.is_late) break;
    end = record.end;
    if (depends_on_points(record)) continue;
    bytes += record.bytes;
    ++count;
  }
  bytes += header.before_points.view.substr(end);
  put_little_endian(count, &bytes[at::record_count]);
  put_little_endian(static_cast<std::uint32_t>(bytes.size()), &bytes[at::points_offset]);
}

/// Appends the records after the points, with the waveforms last.
void add_late_records(const SharedBytes& file, const LasHeader& header, LasEnvelope& envelope) {
  std::string& bytes = envelope.bytes;
  const SharedBytes waveforms = waveform_record(file, header);
  const std::uint64_t start = bytes.size();
  std::uint32_t count = 0;
  for (const LasRecord& record : header.records) {
    if (!record.is_late || depends_on_points(record) || record.holds_waveforms()) continue;
    bytes += record.bytes;
    ++count;
  }

  std::uint64_t waveforms_offset = 0;
  if (!waveforms) {
    put_little_endian<std::uint16_t>(header.encoding & ~las_encoding::inner_waveforms, &bytes[at::encoding]);
  } else {
    waveforms_offset = bytes.size();
    const std::uint64_t length = waveforms->size() - at::late_record_payload;
    if (length > 0) envelope.waveforms = slice_of(waveforms, at::late_record_payload, waveforms->size());
    bytes += waveforms->read(0, at::late_record_payload).view;
    put_little_endian(length, &bytes[waveforms_offset + at::record_length]);
    ++count;
  }
  put_little_endian(waveforms_offset, &bytes[at::waveforms_offset]);
  if (header.minor_version < 4) return;
  put_little_endian(count > 0 ? start : 0, &bytes[at::late_records_offset]);
  put_little_endian(count, &bytes[at::late_record_count]);
}

void put_date_of_today(char* field) {
  using namespace std::chrono;
  const sys_days today = floor<days>(system_clock::now());
  const year this_year = year_month_day(today).year();
  const days since_new_year = today - sys_days(this_year / January / 1);
  field = put_little_endian(static_cast<std::uint16_t>(since_new_year.count() + 1), field);
  put_little_endian(static_cast<std::uint16_t>(static_cast<int>(this_year)), field);
}

}  // namespace

LasEnvelope envelope_of(const SharedBytes& file, const LasHeader& header) {
  LasEnvelope envelope{std::string(header.before_points.view.substr(0, header.header_bytes))};
  std::string& bytes = envelope.bytes;
  bytes.resize(std::max(bytes.size(), header_bytes_of_version(header.minor_version)));
  put_name("nearglow", &bytes[at::software]);
  put_little_endian(static_cast<std::uint16_t>(bytes.size()), &bytes[at::header_bytes]);
  bytes[at::point_format] = static_cast<char>(header.format.number);
  add_early_records(header, bytes);
  if (header.minor_version >= 3) add_late_records(file, header, envelope);
  return envelope;
}

LasEnvelope new_envelope(LasPointFormat format, const std::array<Scaling, 3>& axes, Row points) {
  const int minor_version = points <= std::numeric_limits<std::uint32_t>::max() ? 2 : 4;
  std::string bytes = "LASF";
  bytes.resize(header_bytes_of_version(minor_version));
  bytes[at::major_version] = 1;
  bytes[at::minor_version] = static_cast<char>(minor_version);
  put_name("OTHER", &bytes[at::system]);
  put_name("nearglow", &bytes[at::software]);
  put_date_of_today(&bytes[at::date]);
  put_little_endian(static_cast<std::uint16_t>(bytes.size()), &bytes[at::header_bytes]);
  put_little_endian(static_cast<std::uint32_t>(bytes.size()), &bytes[at::points_offset]);
  bytes[at::point_format] = static_cast<char>(format.number);
  put_little_endian(static_cast<std::uint16_t>(format.size_bytes()), &bytes[at::point_bytes]);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    put_little_endian(axes[axis].scale, &bytes[at::scales + axis * sizeof(double)]);
    put_little_endian(axes[axis].offset, &bytes[at::origins + axis * sizeof(double)]);
  }
  return {bytes};
}

}  // namespace nearglow
