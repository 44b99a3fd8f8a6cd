#pragma once

#include <nlohmann/json.hpp>

#include "dataset/added_columns.h"
#include "io/formats.h"

/// Columns and tables that read NumPy's memory in place. The Python package describes them, in _columns.py
/// and _tables.py, and keeps their arrays alive.
namespace nearglow {

/// Rows past its length have no value.
AddedColumn column_described(const nlohmann::json& description);

Contents table_described(const nlohmann::json& description);

/// A copy of an array of 0xBBGGRR.
Buffer<PackedColor> colors_described(const nlohmann::json& description);

}  // namespace nearglow
