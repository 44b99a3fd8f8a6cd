#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "io/load.h"
#include "tests/io/builders.h"

namespace nearglow {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Each row's coordinates. A row with no position has none.
using Rows = std::vector<std::vector<double>>;

inline Dataset load_in_memory(std::string_view bytes, const LoadOptions& options = {}) {
  Progress progress;
  return load_dataset("sample", options, progress, bytes);
}

/// The same, but it also loads them from a file that stays on disk, and expects the same cells
/// and notes, or an error from both.
Dataset load(std::string_view bytes, const LoadOptions& options = {});

Dataset load_from_disk(const Paths& paths, LoadOptions options = {});

void expect_same_cells(const Table& one, const Table& other);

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

inline Cell cell_named(const Dataset& dataset, Row row, const std::string& name) {
  const std::vector<std::string>& names = dataset.table->names();
  return dataset.table->record(row).at(std::find(names.begin(), names.end(), name) - names.begin());
}

inline std::vector<PackedColor> colors_of(std::string_view bytes) {
  const Dataset dataset = load(bytes);
  return {dataset.colors.span().begin(), dataset.colors.span().end()};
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

/// For a sweep over many variants of a file. A new file can be opened only at the clock's next tick, so only
/// some of them are tried on disk too.
inline Dataset load_variant(std::string_view bytes, std::size_t variant) {
  return variant % 23 == 0 ? load(bytes) : load_in_memory(bytes);
}

inline void expect_every_cut_refused(std::string_view file) {
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_THAT(error_of([&] { load_variant(file.substr(0, size), size); }), StartsWith("sample: ")) << size;
  }
}

/// Overwrites each run of bytes in turn. The load must then give points or one line that names the file.
inline void expect_damage_survived(const std::string& file, std::size_t step_bytes) {
  for (std::size_t at = 0; at < file.size(); at += step_bytes) {
    for (const char fill : {'\0', '\x7F', '\xFF'}) {
      const std::string damaged = std::string(file).replace(at, 4, 4, fill);
      const std::string message = error_of([&] { load_variant(damaged, at / step_bytes).table->record(0); });
      ASSERT_TRUE(message == "(no error)" || message.starts_with("sample: ")) << message;
      ASSERT_EQ(message.find('\n'), std::string::npos) << message;
    }
  }
}

inline std::string repeat(std::string_view text, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) {
    all += text;
  }
  return all;
}

}  // namespace nearglow
