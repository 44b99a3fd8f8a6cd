#pragma once

#include "dataset/serialization.h"
#include "io/load.h"
#include "io/sets/absent_table.h"

/// How what a load needs passes between ranks.
namespace nearglow {

template <class Archive>
void serialize(Archive& archive, Paths& paths) {
  auto& [given, root, files, passed_over] = paths;
  transfer(archive, given, root, files, passed_over);
}

/// Each rank keeps its own folder for the cache.
template <class Archive>
void serialize(Archive& archive, MemoryBudgets& budgets) {
  auto& [host_bytes, gpu_bytes, cache, only_measures] = budgets;
  transfer(archive, host_bytes, gpu_bytes, cache.most_bytes, only_measures);
}

template <class Archive>
void serialize(Archive& archive, LoadOptions& options) {
  auto& [axes, separator, decimal, header, dataset, frame, files_are_frames, likely_axes, most_bytes_kept,
         budgets, file_name, distance_to, distance_axes, distance_from] = options;
  transfer(archive, axes, separator, decimal, header, dataset, frame, files_are_frames, likely_axes,
           most_bytes_kept, budgets, file_name, distance_to, distance_axes, distance_from);
}

template <class Archive>
void serialize(Archive& archive, CoordinateSystem& system) {
  auto& [name, code, unit_metres, height_unit_metres, definition] = system;
  transfer(archive, name, code, unit_metres, height_unit_metres, definition);
}

template <class Archive>
void serialize(Archive& archive, TableOutline& outline) {
  auto& [rows, names, infos, has_only_nulls, is_typed, system, coordinate_columns] = outline;
  transfer(archive, rows, names, infos, has_only_nulls, is_typed, system, coordinate_columns);
}

}  // namespace nearglow
