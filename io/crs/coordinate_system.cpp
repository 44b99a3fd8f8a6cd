#include "io/crs/coordinate_system.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "dataset/sharded_table.h"

namespace nearglow {
namespace {

std::string unit_symbol(std::optional<double> metres) {
  constexpr double foot_metres = 0.3048;
  constexpr double tolerance = 1e-5;  // The US survey foot is longer by two parts in a million.
  if (metres == 1) return "m";
  return metres && std::abs(*metres / foot_metres - 1) < tolerance ? "ft" : "";
}

}  // namespace

std::string CoordinateSystem::label() const {
  constexpr std::size_t longest_bytes = 200;
  const std::string shown_name = printable(first_bytes(name, longest_bytes));
  const std::string shown_code = printable(first_bytes(code, longest_bytes));
  return name.empty() || code.empty() ? shown_name + shown_code : shown_name + " (" + shown_code + ")";
}

bool CoordinateSystem::agrees_with(const CoordinateSystem& other) const {
  if (code.empty() && other.code.empty()) return definition == other.definition;
  const bool has_codes = !code.empty() && !other.code.empty();
  // Files put longitude first under either code.
  const auto key_of = [&](const CoordinateSystem& system) {
    return (!has_codes ? system.name : system.code == "OGC:CRS84" ? "EPSG:4326" : system.code) + " + ";
  };
  return key_of(*this).starts_with(key_of(other)) || key_of(other).starts_with(key_of(*this));
}

CoordinateSystem compound_system(const CoordinateSystem& whole, const CoordinateSystem& horizontal,
                                 const CoordinateSystem& vertical) {
  const auto joined = [](const std::string& first, const std::string& second) {
    return first.empty() || second.empty() ? first : first + " + " + second;
  };
  return {whole.name.empty() ? joined(horizontal.name, vertical.name) : whole.name,
          whole.code.empty() ? joined(horizontal.code, vertical.code) : whole.code, horizontal.unit_metres,
          vertical.unit_metres};
}

std::string crs_of(const Table& table, std::span<const std::size_t> axes) {
  const auto* file = dynamic_cast<const Georeferenced*>(&table_of_files(table));
  if (file == nullptr) return {};
  const std::vector<std::size_t> own = file->coordinate_columns();
  const bool is_own_plane = own.size() >= 2 && std::ranges::equal(axes.first(2), std::span(own).first(2));
  return is_own_plane ? file->coordinate_system().label() : "";
}

std::string length_unit_of(const Table& table, std::span<const std::size_t> axes) {
  const auto* file = dynamic_cast<const Georeferenced*>(&table_of_files(table));
  if (file == nullptr) return {};
  const CoordinateSystem system = file->coordinate_system();
  const std::vector<std::size_t> own = file->coordinate_columns();
  const std::string unit = unit_symbol(system.unit_metres);
  const bool has_other_heights = system.height_unit_metres && unit_symbol(system.height_unit_metres) != unit;
  const auto has_unit = [&](std::size_t column) {
    const auto place = std::ranges::find(own, column);
    return place != own.end() && (place - own.begin() < 2 || !has_other_heights);
  };
  return std::ranges::all_of(axes, has_unit) ? unit : "";
}

}  // namespace nearglow
