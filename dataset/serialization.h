#pragma once

#include "core/serialization.h"
#include "dataset/table.h"

/// How a table's description passes between ranks. The structured bindings fail to compile if a struct gains
/// a field.
namespace nearglow {

template <class Archive>
void serialize(Archive& archive, DeclaredCategory& category) {
  auto& [value, color] = category;
  transfer(archive, value, color);
}

template <class Archive>
void serialize(Archive& archive, ColumnInfo& info) {
  auto& [storage, is_boolean, time, duration, is_inferred, decimals, has_nulls, code_bytes, categories,
         is_ordered, is_on_request] = info;
  transfer(archive, storage, is_boolean, time, duration, is_inferred, decimals, has_nulls, code_bytes,
           categories, is_ordered, is_on_request);
}

template <class Archive>
void serialize(Archive& archive, ExactNumber& number) {
  transfer(archive, number.rounded, number.remainder);
}

}  // namespace nearglow
