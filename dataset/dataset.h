#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/bounds.h"
#include "core/color.h"
#include "core/point_array.h"
#include "core/shards.h"
#include "dataset/particle_ids.h"
#include "dataset/table.h"

namespace nearglow {

class PackedSet;
class Source;
class Trajectory;

/// One of the sets of positions that a file holds, which --dataset chooses between.
struct DatasetChoice {
  std::string name;
  /// Its columns, if it has the rows of the table that was read, as the embeddings of one set of cells do.
  std::vector<std::size_t> axes;
};

/// Where a dataset stands in a trajectory.
struct FrameInfo {
  std::shared_ptr<Trajectory> trajectory;
  std::size_t number = 0;  ///< From 0.
  std::string label;       ///< Such as its time step or its file. Safe to show.
  double period = 0;       ///< As in Contents.
  std::string id_column;   ///< Empty if particles go by their rows.
  SharedParticleIds particles;
};

/// An opened file: its records, and the positions taken from them.
struct Dataset {
  std::string name;    ///< Of the file or the set. Safe to show.
  std::string format;  ///< Such as "CSV".
  std::shared_ptr<const Table> table;
  std::vector<std::size_t> axes;  ///< The table's columns for x, y and perhaps z.
  /// One per row, in float32 if that is lossless. A row without a position is not finite.
  PointArray points;
  Bounds bounds;
  Buffer<PackedColor> colors;  ///< One for each row if the file has colours of its own, and otherwise empty.
  std::vector<std::size_t> color_columns;  ///< The columns that `colors` came from.
  std::vector<std::string> notes;          ///< What the user should know, such as a guess. One line each.
  std::string crs;          ///< The coordinate system of x and y, by name and code. Empty if it is unknown.
  std::string length_unit;  ///< Of all axes: "m" or "ft". Empty if it is unknown, mixed or an angle.

  /// For a large file, in place of `points` and `colors`.
  std::shared_ptr<const PackedSet> packed;
  std::string identity;                ///< Of the files as they were read, and of how. Empty for a pipe.
  std::vector<DatasetChoice> choices;  ///< Empty for a format that holds only one.
  std::string chosen;                  ///< The name of the one that was read.
  std::optional<FrameInfo> frame;
  Sharded<const Source> shards;  ///< For a sharded table, in place of `points`, `colors` and `packed`.

  Records records() const { return {table, axes, color_columns}; }
};

}  // namespace nearglow
