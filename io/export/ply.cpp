#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "dataset/column_names.h"
#include "io/export/batches.h"

namespace nearglow {
namespace {

/// Appends one value, given as its cell and its number.
using Put = std::function<void(std::string&, const Cell&, double)>;

struct Property {
  std::string type;
  Put put;
  std::string name;
  std::size_t column = 0;
};

template <class Number>
void append(std::string& out, Number number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <class Float>
Property float_property(const char* type) {
  return {type,
          [](std::string& out, const Cell&, double number) { append(out, static_cast<Float>(number)); }};
}

template <class Integer>
Property integer_property(const char* type) {
  return {type, [](std::string& out, const Cell& cell, double) {
            const auto* is_signed = std::get_if<std::int64_t>(&cell);
            append(out, is_signed != nullptr ? static_cast<Integer>(*is_signed)
                                             : static_cast<Integer>(std::get<std::uint64_t>(cell)));
          }};
}

/// PLY has no text, so this is a list of bytes. Zeros pad it, so that all records have one size.
template <class Length>
Property text_property(const char* type, std::size_t bytes) {
  return {type, [bytes](std::string& out, const Cell& cell, double) {
            append(out, static_cast<Length>(bytes));
            const std::size_t end = out.size() + bytes;
            if (const auto* text = std::get_if<std::string>(&cell)) out += *text;
            out.resize(end);
          }};
}

template <class Integer>
bool holds(const ColumnType& type) {
  return type.lowest >= std::numeric_limits<Integer>::min() &&
         type.highest <= std::numeric_limits<Integer>::max();
}

Property property_for(const ColumnType& type) {
  if (type.kind == ColumnType::text) {
    const std::size_t bytes = std::max<std::size_t>(type.longest_bytes, 1);
    return bytes <= UINT8_MAX ? text_property<std::uint8_t>("list uchar uchar", bytes)
                              : text_property<std::uint32_t>("list uint uchar", bytes);
  }
  if (type.kind == ColumnType::float32) return float_property<float>("float");
  if (type.kind == ColumnType::float64 || type.has_missing) return float_property<double>("double");
  if (holds<std::uint8_t>(type)) return integer_property<std::uint8_t>("uchar");
  if (holds<std::uint16_t>(type)) return integer_property<std::uint16_t>("ushort");
  if (holds<std::int32_t>(type)) return integer_property<std::int32_t>("int");
  // Few programs read 64-bit integers, so those are the last resort.
  if (type.fits_float64()) return float_property<double>("double");
  return type.lowest < 0 ? integer_property<std::int64_t>("int64")
                         : integer_property<std::uint64_t>("uint64");
}

/// Programs look for x, y and z, so those come first, whatever the axes are called.
std::vector<Property> properties_of(const ExportBatches& batches, const std::vector<ColumnType>& types) {
  std::vector<Property> properties;
  std::vector<std::string> names;
  std::vector<bool> is_written(types.size());
  for (const std::size_t column : batches.axes()) {
    const ColumnType& type = types[column];
    properties.push_back(type.kind == ColumnType::float32 ? float_property<float>("float")
                                                          : float_property<double>("double"));
    properties.back().column = column;
    names.emplace_back(1, "xyz"[names.size()]);
    if (batches.names()[column] == names.back() && type.kind != ColumnType::text && type.fits_float64())
      is_written[column] = true;
  }
  for (std::size_t column = 0; column < types.size(); ++column) {
    if (is_written[column]) continue;
    properties.emplace_back(property_for(types[column])).column = column;
    std::ranges::replace_if(
        names.emplace_back(batches.names()[column]), [](unsigned char sign) { return sign <= ' '; }, '_');
    // Beside two axes, a column called z would be taken for a third.
    if (batches.axes().size() == 2 && folded(names.back()) == "z") names.back() += "_2";
  }
  names = distinct_names(std::move(names));
  for (std::size_t i = 0; i < names.size(); ++i) {
    properties[i].name = names[i];
  }
  return properties;
}

std::string header_of(const std::vector<Property>& properties, Row count) {
  std::string header = fmt::format("ply\nformat binary_{}_endian 1.0\n",
                                   std::endian::native == std::endian::little ? "little" : "big");
  for (const Property& property : properties) {
    if (property.type.starts_with("list")) header += fmt::format("comment utf8 {}\n", property.name);
  }
  header += fmt::format("element vertex {}\n", count);
  for (const Property& property : properties) {
    header += fmt::format("property {} {}\n", property.type, property.name);
  }
  return header + "end_header\n";
}

}  // namespace

void write_ply(const ExportBatches& batches, OutputFile& file, const ProgressRange& progress) {
  std::vector<ColumnType> types = batches.types(progress.part(0, 0.4));
  for (ColumnType& type : types) {
    // A missing integer needs NaN, so a float column, which would round integers this large.
    if (type.has_missing && !type.fits_float64()) type.kind = ColumnType::text;
  }
  const std::vector<Property> properties = properties_of(batches, types);
  file.write(header_of(properties, batches.count()));
  batches.for_each_batch(progress.part(0.4, 1), [&](ExportBatches::Batch& batch) {
    batches.convert(batch, types);
    std::string bytes;
    for (std::size_t start = 0; start < batch.cells.size(); start += types.size()) {
      for (const Property& property : properties) {
        property.put(bytes, batch.cells[start + property.column], batch.numbers[start + property.column]);
      }
    }
    return [&file, bytes = std::move(bytes)] { file.write(bytes); };
  });
}

}  // namespace nearglow
