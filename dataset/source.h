#pragma once

#include <functional>

#include "core/engine.h"
#include "core/extent.h"
#include "core/shards.h"
#include "dataset/table.h"

namespace nearglow {

class Source;

enum class Motion {
  none,
  timed,  ///< The points follow the viewer's clock.
  live,   ///< Their owner may change them between any two frames.
  frames  ///< They are one frame of a trajectory.
};

struct SourceInfo {
  std::string name;  ///< Safe to show.
  std::string path;  ///< Of a file, or the folder of a set. Empty for other sources.
  std::string format;
  std::vector<std::string> notes;  ///< What the user should know, such as a guess. One line each.
  std::string crs;                 ///< As in Dataset.
  std::string length_unit;         ///< As in Dataset.

  Row rows = 0;
  std::vector<std::string> columns;
  Records records;  ///< The table is null if the columns are only the axes and Source::extra_column.

  /// Empty if the points are packed or sharded, or an engine generates them.
  std::optional<Positions> positions;
  std::shared_ptr<const PackedSet> packed;
  Sharded<const Source> shards;          ///< Each rank's share, which it loads in place of this source.
  std::optional<Bounds> bounds;          ///< If they are known without a pass over the points.
  std::span<const PackedColor> colors;   ///< The points' own, or none. Packed points hold theirs.
  std::vector<ColumnInfo> column_infos;  ///< Of the first columns, if there is no table.
  std::span<const Row> sampled_rows;     ///< If the points are a sample of a file, their rows there.
  std::vector<std::optional<Cell>> usual_cells;  ///< As usual_cells() gives them, for a table on disk.
  /// If set, it reads the numbers of Source::extra_column, as a Table would.
  std::function<void(Row first, std::span<double>)> extra_numbers;
  Motion motion = Motion::none;
  bool is_emissive = false;  ///< Whether the points give light, and so do not shade each other.

  int dimensions() const { return static_cast<int>(records.axes.size()); }
  const std::string& axis_name(int axis) const { return columns[records.axes[axis]]; }
  std::vector<std::string> axis_names() const;
  ColumnInfo column_info(std::size_t column) const {
    if (records.table) return records.table->info(column);
    return column < column_infos.size() ? column_infos[column] : ColumnInfo{};
  }
  ColumnInfo axis_info(int axis) const { return column_info(records.axes[axis]); }

  bool is_file() const { return !path.empty(); }
  bool is_generated() const { return !positions && !records.table; }
  bool is_borrowed() const { return positions && !is_file(); }
  bool is_on_device() const { return positions && positions->memory == Memory::device; }
  /// Of rank 0's shard, or this if there is none. All shards have its number type, and colours if it has.
  const SourceInfo& first_share() const;
  bool has_colors() const;
  NumberType type() const;

  /// The number by which the user knows a row.
  Row number_of(Row row) const { return sampled_rows.empty() ? row : sampled_rows[row]; }

  /// The own colours of some rows, or none.
  std::vector<PackedColor> colors_of(std::span<const Row> some) const;
};

/// Gives the cells of consecutive rows of one column. Many threads may call it at once.
using ExtraColumn = std::function<void(Row first, std::span<Cell> cells)>;

/// Where points come from: a file, a built-in scene, or a caller of the library. It never changes. Each
/// `points` below must have come from load() of the same kind of source.
class Source {
 public:
  virtual ~Source() = default;

  const SourceInfo& info() const { return info_; }

  /// Puts the points on an engine, as they are at a time. They must not outlive the source. Throws
  /// OutOfMemory.
  virtual std::unique_ptr<PointSet> load(Engine& engine, double seconds) const;

  /// Brings points that move up to date.
  virtual void update(PointSet& /*points*/, double /*seconds*/) const {}

  /// Samples the points, for framing and shading them.
  virtual Extent extent(PointSet& points) const;

  /// For a source with no table, the column after the axes, or null if it has none. The result holds for
  /// these rows as they are now.
  virtual ExtraColumn extra_column(PointSet& /*points*/, RowRange /*rows*/) const { return nullptr; }

 protected:
  /// Makes the first columns x, y and perhaps z.
  void add_axis_columns(int dimensions);

  SourceInfo info_;
};

using SharedSource = std::shared_ptr<const Source>;

/// A table for a source that has none, from a copy of its positions and its extra column. If the axes are
/// never read, `points` may be empty.
std::shared_ptr<const Table> snapshot_table(const SourceInfo& source, PointArray points, ExtraColumn extra);

}  // namespace nearglow
