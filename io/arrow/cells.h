#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <span>
#include <string_view>

#include "dataset/table.h"

/// The values of one Arrow array. An index must be that of a value that is not null, unless it says
/// otherwise.
namespace nearglow {

/// In place of an index, stands for a missing value.
inline constexpr std::int64_t no_index = -1;

/// Numbers keep their kind. Decimals, times, truth values and whatever is nested become text, and bytes hex.
Cell cell_at(const arrow::Array& array, std::int64_t index);

/// Writes the number at each of `indices` to every `step`th place of `out`, and NaN for `no_index`. A time's
/// number is its ticks.
void numbers_at(const arrow::Array& array, std::span<const std::int64_t> indices, std::span<double> out,
                std::size_t step);

/// Empty unless the array holds text or bytes.
std::optional<std::string_view> bytes_at(const arrow::Array& array, std::int64_t index);

}  // namespace nearglow
