#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "io/load.h"

namespace nearglow {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Each row's coordinates. A row with no position has none.
using Rows = std::vector<std::vector<double>>;

inline Dataset load(std::string_view bytes, const LoadOptions& options = {}) {
  Progress progress;
  return load_bytes("sample", bytes, options, progress);
}

inline Rows rows_of(const Dataset& dataset) {
  const Positions positions = dataset.points.positions();
  Rows rows(positions.count);
  for (Row row = 0; row < positions.count; ++row) {
    const Point point = point_at(positions, row);
    for (int axis = 0; axis < positions.dimensions && is_finite(point); ++axis) {
      rows[row].push_back(point[axis]);
    }
  }
  return rows;
}

inline Rows rows_of(std::string_view bytes, const LoadOptions& options = {}) {
  return rows_of(load(bytes, options));
}

inline std::string text_at(const Dataset& dataset, Row row, std::size_t column) {
  return std::get<std::string>(dataset.table->record(row).at(column));
}

/// All notes, each on a line.
inline std::string notes_of(std::string_view bytes, const LoadOptions& options = {}) {
  std::string notes;
  for (const std::string& note : load(bytes, options).notes) {
    notes += note + '\n';
  }
  return notes;
}

/// The message of the Error that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

inline std::string refusal_of(std::string_view bytes, const LoadOptions& options = {}) {
  return error_of([&] { load(bytes, options); });
}

inline std::string repeat(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

}  // namespace nearglow
