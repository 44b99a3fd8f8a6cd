#include <cmath>
#include <limits>

#include "dataset/column_names.h"
#include "io/encoding.h"
#include "io/las/header.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

using Kind = BinaryType::Kind;

constexpr BinaryType u8{Kind::unsigned_integer, 1};
constexpr BinaryType u16{Kind::unsigned_integer, 2};
constexpr BinaryType u32{Kind::unsigned_integer, 4};
constexpr BinaryType u64{Kind::unsigned_integer, 8};
constexpr BinaryType i8{Kind::signed_integer, 1};
constexpr BinaryType i16{Kind::signed_integer, 2};
constexpr BinaryType i32{Kind::signed_integer, 4};
constexpr BinaryType i64{Kind::signed_integer, 8};
constexpr BinaryType f32{Kind::floating, 4};
constexpr BinaryType f64{Kind::floating, 8};

/// Lays out the fields of a point, one after another.
struct Fields {
  struct Bits {
    const char* name;
    int count;
  };

  std::size_t offset_bytes;
  std::size_t point_bytes;
  std::size_t used_bytes = 0;
  std::vector<BinaryColumn> columns;
  std::vector<LasRangedField> ranged;

  BinaryColumn& add(std::string name, BinaryType type) {
    columns.push_back({std::move(name), type, offset_bytes + used_bytes, point_bytes});
    used_bytes += type.size_bytes;
    return columns.back();
  }

  void add_each(std::initializer_list<const char*> names, BinaryType type) {
    for (const char* name : names) {
      add(name, type);
    }
  }

  /// Bit fields that share one byte, from the least significant bit up.
  void add_bits(std::initializer_list<Bits> parts) {
    int lowest = 0;
    for (const Bits& part : parts) {
      columns.push_back(
          {part.name, u8, offset_bytes + used_bytes, point_bytes, {}, BitField{lowest, part.count}});
      lowest += part.count;
    }
    ++used_bytes;
  }

  /// Bytes of unknown meaning.
  void add_bytes(std::string_view name, std::size_t count) {
    for (std::size_t item = 0; item < count; ++item) {
      add(item_name(name, item), u8);
    }
  }

  std::size_t bytes_left() const { return point_bytes - used_bytes; }
};

void add_legacy_fields(int minor_version, Fields& fields) {
  fields.add_bits({{"return_number", 3},
                   {"number_of_returns", 3},
                   {"scan_direction_flag", 1},
                   {"edge_of_flight_line", 1}});
  if (minor_version == 0) {
    fields.add("classification", u8);
  } else {
    fields.add_bits({{"classification", 5}, {"synthetic", 1}, {"key_point", 1}, {"withheld", 1}});
  }
  fields.add("scan_angle_rank", i8);
  fields.add("user_data", u8);
}

void add_extended_fields(Fields& fields) {
  constexpr double scan_step_degrees = 0.006;
  fields.add_bits({{"return_number", 4}, {"number_of_returns", 4}});
  fields.add_bits({{"synthetic", 1},
                   {"key_point", 1},
                   {"withheld", 1},
                   {"overlap", 1},
                   {"scanner_channel", 2},
                   {"scan_direction_flag", 1},
                   {"edge_of_flight_line", 1}});
  fields.add_each({"classification", "user_data"}, u8);
  fields.add("scan_angle", i16).scaling = Scaling::fixed_point(scan_step_degrees, 0);
}

void add_standard_fields(const LasHeader& header, Fields& fields) {
  for (std::size_t axis = 0; axis < header.axes.size(); ++axis) {
    fields.add({"xyz"[axis]}, i32).scaling = header.axes[axis];
  }
  fields.add("intensity", u16);
  const LasPointFormat format = header.format;
  if (format.is_extended()) {
    add_extended_fields(fields);
  } else {
    add_legacy_fields(header.minor_version, fields);
  }
  fields.add("point_source_id", u16);
  if (format.has_time()) fields.add("gps_time", f64);
  if (format.has_color()) fields.add_each({"red", "green", "blue"}, u16);
  if (format.has_infrared()) fields.add("nir", u16);
  if (!format.has_waveform()) return;
  fields.add("wavepacket_index", u8);
  fields.add("wavepacket_offset", u64);
  fields.add("wavepacket_size", u32);
  fields.add_each({"return_point_wave_location", "x_t", "y_t", "z_t"}, f32);
}

/// An Extra Bytes descriptor, which defines one additional field of each point.
class Descriptor {
 public:
  static constexpr std::size_t size_bytes = 192;

  explicit Descriptor(std::string_view bytes) : bytes_(bytes) {}

  /// False if the type is unknown or does not fit in the point. The offsets of later fields are then unknown.
  bool add_to(Fields& fields) const {
    constexpr std::array types{u8, i8, u16, i16, u32, i32, u64, i64, f32, f64};
    const std::size_t code = little_endian_at<std::uint8_t>(bytes_, 2);
    const std::string name = to_utf8(las_text(bytes_.substr(4, 32)));
    if (code == 0) {  // For this type, the options field holds a byte count.
      if (options() > fields.bytes_left()) return false;
      fields.add_bytes(name, options());
      return true;
    }
    // The codes run through the types three times: single values, pairs and triples.
    const BinaryType type = types[(code - 1) % types.size()];
    const std::size_t items = (code - 1) / types.size() + 1;
    if (items > 3 || items * type.size_bytes > fields.bytes_left()) return false;
    for (std::size_t item = 0; item < items; ++item) {
      BinaryColumn& column = fields.add(items == 1 ? name : item_name(name, item), type);
      if (has(no_data)) column.no_data = no_data_of(type, item);
      if (has(least) || has(greatest)) fields.ranged.push_back({column, bytes_.data(), item});
      if (!has(scale) && !has(offset)) continue;
      const Scaling given{number(scale, item, 1), number(offset, item, 0)};
      column.scaling = type.kind == Kind::floating ? given : Scaling::fixed_point(given.scale, given.offset);
    }
    return true;
  }

  /// Writes an item's range into `copy`, widened to 8 bytes.
  static void state_range(std::size_t item, const Cell& low, const Cell& high, char* copy) {
    for (const auto& [setting, value] : {std::pair(least, low), std::pair(greatest, high)}) {
      char* const out = copy + setting.at + 8 * item;
      if (std::holds_alternative<std::monostate>(value))
        copy[options_at] = static_cast<char>(copy[options_at] & ~setting.bit);
      if ((copy[options_at] & setting.bit) == 0) continue;
      if (const auto* number = std::get_if<std::int64_t>(&value)) put_little_endian(*number, out);
      if (const auto* number = std::get_if<std::uint64_t>(&value)) put_little_endian(*number, out);
      if (const auto* number = std::get_if<float>(&value)) put_little_endian<double>(*number, out);
      if (const auto* number = std::get_if<double>(&value)) put_little_endian(*number, out);
    }
  }

 private:
  /// An optional setting: its flag in the options field, and the offset of its values, 8 bytes for each item.
  struct Setting {
    std::size_t bit;
    std::size_t at;
  };
  static constexpr Setting no_data{1, 40};
  static constexpr Setting least{2, 64};
  static constexpr Setting greatest{4, 88};
  static constexpr Setting scale{8, 112};
  static constexpr Setting offset{16, 136};
  static constexpr std::size_t options_at = 3;

  std::size_t options() const { return little_endian_at<std::uint8_t>(bytes_, options_at); }
  bool has(Setting setting) const { return (options() & setting.bit) != 0; }

  double number(Setting setting, std::size_t item, double otherwise) const {
    return has(setting) ? little_endian_at<double>(bytes_, setting.at + 8 * item) : otherwise;
  }

  /// The descriptor widens it to 8 bytes.
  Cell no_data_of(BinaryType type, std::size_t item) const {
    Cell wide = cell_at(&bytes_[no_data.at + 8 * item], {type.kind, 8});
    const bool is_narrow =
        type == f32 && std::abs(std::get<double>(wide)) <= std::numeric_limits<float>::max();
    return is_narrow ? static_cast<float>(std::get<double>(wide)) : wide;
  }

  std::string_view bytes_;
};

void add_described_fields(const LasHeader& header, Fields& fields) {
  constexpr std::uint16_t extra_bytes_id = 4;
  for (const LasRecord& record : header.records) {
    if (record.user != "LASF_Spec" || record.id != extra_bytes_id) continue;
    for (std::string_view rest = record.payload; rest.size() >= Descriptor::size_bytes;
         rest.remove_prefix(Descriptor::size_bytes)) {
      if (!Descriptor(rest).add_to(fields)) return;
    }
  }
}

Fields all_fields(const LasHeader& header, std::size_t offset_bytes) {
  Fields fields{offset_bytes, header.point_bytes};
  add_standard_fields(header, fields);
  add_described_fields(header, fields);
  fields.add_bytes("extra_bytes", fields.bytes_left());
  return fields;
}

}  // namespace

std::vector<BinaryColumn> las_columns(const LasHeader& header, std::size_t offset_bytes) {
  return all_fields(header, offset_bytes).columns;
}

std::vector<LasRangedField> las_ranged_fields(const LasHeader& header) {
  return all_fields(header, 0).ranged;
}

void state_range(const LasRangedField& field, const Cell& least, const Cell& greatest, char* descriptor) {
  Descriptor::state_range(field.item, least, greatest, descriptor);
}

}  // namespace nearglow
