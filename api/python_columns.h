#pragma once

#include <nlohmann/json.hpp>

#include "dataset/added_columns.h"
#include "io/formats.h"

/// Columns and tables that read NumPy's memory in place. The Python package describes them, in _columns.py
/// and _tables.py, and keeps their arrays alive.
namespace nearglow {

/// An address, which Python gives as a number.
template <class Item>
const Item* pointer_in(const nlohmann::json& number) {
  return reinterpret_cast<const Item*>(number.get<std::uintptr_t>());  // NOLINT(performance-no-int-to-ptr)
}

/// Rows past its length have no value.
AddedColumn column_described(const nlohmann::json& description);

Contents table_described(const nlohmann::json& description);

/// A copy of an array of 0xBBGGRR.
Buffer<PackedColor> colors_described(const nlohmann::json& description);

}  // namespace nearglow
