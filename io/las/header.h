#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "io/binary_table.h"

namespace nearglow {

/// A variable-length record (VLR), or an extended one (EVLR) from after the points. Its header holds what
/// its views point to.
struct LasRecord {
  std::string_view user;
  std::uint16_t id = 0;
  std::string_view payload;
  std::string_view bytes;  ///< Its header and its payload.
  bool is_late = false;
  std::size_t begin = 0;  ///< In the file.
  std::size_t end = 0;

  /// They may be most of the file, so the views of their record leave out its payload.
  bool holds_waveforms() const { return is_late && user == "LASF_Spec" && id == waveforms_id; }

  static constexpr std::uint16_t waveforms_id = 65535;
};

/// The record that says how a LAZ file is compressed.
inline constexpr std::string_view laz_record_user = "laszip encoded";
inline constexpr std::uint16_t laz_record_id = 22204;
/// A LAZ file adds this to its point format.
inline constexpr int laz_format_bit = 0x80;

/// Byte offsets of the header's fields.
namespace las_offsets {
inline constexpr std::size_t encoding = 6;
inline constexpr std::size_t major_version = 24;
inline constexpr std::size_t minor_version = 25;
inline constexpr std::size_t system = 26;
inline constexpr std::size_t software = 58;
inline constexpr std::size_t date = 90;
inline constexpr std::size_t header_bytes = 94;
inline constexpr std::size_t points_offset = 96;
inline constexpr std::size_t record_count = 100;
inline constexpr std::size_t point_format = 104;
inline constexpr std::size_t point_bytes = 105;
inline constexpr std::size_t legacy_point_count = 107;
inline constexpr std::size_t scales = 131;
inline constexpr std::size_t origins = 155;
inline constexpr std::size_t bounds = 179;
inline constexpr std::size_t waveforms_offset = 227;
inline constexpr std::size_t late_records_offset = 235;
inline constexpr std::size_t late_record_count = 243;
inline constexpr std::size_t point_count = 247;
inline constexpr std::size_t end_in_1_4 = 375;

/// These are from the start of a variable-length record.
inline constexpr std::size_t record_user = 2;
inline constexpr std::size_t record_id = 18;
inline constexpr std::size_t record_length = 20;
inline constexpr std::size_t record_payload = 54;
inline constexpr std::size_t late_record_payload = 60;

/// From the start of a point: the byte whose lowest bits are the return number.
inline constexpr std::size_t point_returns = 14;
}  // namespace las_offsets

/// Bits of the header's global encoding.
namespace las_encoding {
inline constexpr std::uint16_t inner_waveforms = 2;
inline constexpr std::uint16_t outer_waveforms = 4;
inline constexpr std::uint16_t wkt = 16;
}  // namespace las_encoding

/// One of the point formats 0 to 10. A point has its parts in the order of these functions.
struct LasPointFormat {
  int number = 0;

  /// Whether the first part is that of LAS 1.4, with wider fields and a time.
  bool is_extended() const { return number >= 6; }
  bool has_time() const { return number != 0 && number != 2; }
  bool has_color() const {
    return number == 2 || number == 3 || number == 5 || number == 7 || has_infrared();
  }
  bool has_infrared() const { return number == 8 || number == 10; }
  bool has_waveform() const { return number == 4 || number == 5 || number >= 9; }

  /// Without extra bytes.
  std::size_t size_bytes() const {
    return (is_extended() ? 22 : 20) + (has_time() ? 8 : 0) + (has_color() ? 6 : 0) +
           (has_infrared() ? 2 : 0) + (has_waveform() ? 29 : 0);
  }
};

struct LasHeader {
  int minor_version = 0;
  std::uint16_t encoding = 0;
  std::size_t header_bytes = 0;
  LasPointFormat format;
  bool is_compressed = false;
  std::size_t point_bytes = 0;
  Row points = 0;
  std::size_t points_offset = 0;
  std::size_t points_end = 0;          ///< Where the next part of the file starts, or the file ends.
  std::size_t records_end = 0;         ///< Where the extended records end, or else the file.
  std::uint64_t waveforms_offset = 0;  ///< As stated, or 0.
  std::array<Scaling, 3> axes;
  std::vector<LasRecord> records;
  HeldBytes before_points;
  std::vector<HeldBytes> late_bytes;

  std::size_t extra_bytes() const { return point_bytes - format.size_bytes(); }
  /// Null if there is none.
  const LasRecord* find(std::string_view user, std::uint16_t id) const;
};

/// Reads LAS 1.0 to 1.4. Throws an Error if the header is faulty. `file` must outlive the header.
LasHeader parse_las_header(const FileBytes& file);
LasHeader parse_las_header(std::string_view file);

/// A text field of fixed size, up to its first zero.
inline std::string_view las_text(std::string_view field) {
  return field.substr(0, field.find('\0'));
}

/// A column for each field of a point, extra bytes included, where the first point lies at `offset_bytes`.
std::vector<BinaryColumn> las_columns(const LasHeader& header, std::size_t offset_bytes);

/// A field of the extra bytes whose descriptor states its least or greatest value.
struct LasRangedField {
  BinaryColumn column;  ///< Its offset is from the start of a point.
  const char* descriptor = nullptr;
  std::size_t item = 0;  ///< A descriptor may have up to three.
};
std::vector<LasRangedField> las_ranged_fields(const LasHeader& header);

/// Makes `descriptor`, a copy of the field's, state these stored values. Missing ones make it state none.
void state_range(const LasRangedField& field, const Cell& least, const Cell& greatest, char* descriptor);

}  // namespace nearglow
