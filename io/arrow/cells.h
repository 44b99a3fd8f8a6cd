#pragma once

#include <arrow/type_fwd.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "dataset/table.h"

/// Reads values from one Arrow array. An index must refer to a non-null value, unless stated otherwise.
namespace nearglow {

/// The index of a missing value.
inline constexpr std::int64_t no_index = -1;

/// Numbers keep their type. Decimals, times, booleans and nested values become text, and binary becomes hex.
Cell cell_at(const arrow::Array& array, std::int64_t index);

/// Writes the numbers at `indices` to `out` with stride `step`. `no_index` gives NaN, and a time its ticks.
void numbers_at(const arrow::Array& array, std::span<const std::int64_t> indices, std::span<double> out,
                std::size_t step);

/// What a column of this type holds, as these functions read it.
ColumnInfo info_of(const arrow::DataType& type);

/// Empty unless the array holds text or bytes.
std::optional<std::string_view> bytes_at(const arrow::Array& array, std::int64_t index);

struct WkbPoint {
  std::array<double, 3> coordinates{};
  std::size_t dimensions = 2;
};

/// Reads a point in well-known binary, as GeoParquet and PostGIS store it. Empty for any other bytes.
std::optional<WkbPoint> parse_wkb_point(std::string_view bytes);

}  // namespace nearglow
