#pragma once

#include "app/workspace/engines.h"
#include "app/workspace/record_cache.h"
#include "app/workspace/row_style.h"
#include "dataset/annotations.h"
#include "dataset/source.h"

namespace nearglow {

class ShardedPoints;

/// A source, and its points on an engine. Those of a sharded source are on the ranks' engines of that kind.
class Cloud {
 public:
  /// Throws OutOfMemory.
  Cloud(Engine& engine, SharedSource source, double seconds);

  /// On the preferred engine, or on the CPU if the user left that open and the GPU has no room.
  static Cloud on_best(Engines& engines, const SharedSource& source, double seconds);

  Engine& engine() const { return *engine_; }
  PointSet& points() const { return *points_; }
  const SharedSource& source() const { return source_; }

  /// The source's, with the column of annotations if there is one.
  const SourceInfo& info() const { return info_; }

  /// Null unless the points are.
  ShardedPoints* sharded() const;

  /// Throws OutOfMemory, and then changes nothing.
  void set_style(RowStyle style) const;

  /// Brings points that move up to date.
  void update(double seconds) const;

  /// Null leaves the column out.
  void set_annotations(const SharedAnnotations& annotations);
  const SharedAnnotations& annotations() const { return annotations_; }

  /// The name of that column, which is the last. Empty if there is none.
  std::string annotation_column() const { return annotations_ ? info_.columns.back() : ""; }

  /// Not for live points, or for points in their owner's GPU memory.
  bool can_change_engine() const { return info().motion != Motion::live && !info().is_on_device(); }

  /// For controls that only one kind of source has. Null if it is of another.
  template <class Kind>
  const Kind* as() const {
    return dynamic_cast<const Kind*>(source_.get());
  }

  /// Keeps the points, which must suit the new source: a flame with other weights, or a caller's arrays.
  void replace_source(SharedSource source, double seconds);

  /// Takes another frame of its trajectory, with no style, or a caller's next points, which may still have
  /// the old one. Throws OutOfMemory, and then changes nothing.
  void show_frame(SharedSource frame, SharedAnnotations annotations);

  /// The ids of the rows, or null unless they are a frame's.
  SharedParticleIds particles() const;

  /// The source's table, or a copy of the first points as they are now. Throws OutOfMemory.
  Records records(Row most_copied = UINT64_MAX) const {
    return with_annotations(source_records(most_copied), annotations_);
  }

  /// The same without the annotations.
  Records source_records(Row most_copied = UINT64_MAX) const;

  /// The one value that a sample of rows has in a column, or null if it varies.
  const Cell* usual_cell(std::size_t column) const;

  /// A coordinate as its column has it, so that a float32 shows no more digits than it has.
  Cell cell_on_axis(const Point& position, int axis) const;

  /// One cell for each column. `position` is where the row is now.
  std::vector<Cell> record(Row row, const Point& position) const;

  /// Some of them, to be shown. After stop_waiting() it neither waits for the disk nor throws, and gives "…"
  /// for what is not at hand.
  std::vector<Cell> cells(Row row, const Point& position, std::span<const std::size_t> columns) const;
  void stop_waiting();
  /// Null unless that has made a difference.
  RecordCache* record_cache() const { return record_cache_.get(); }

  /// The rows that have a position. In a caller's GPU memory, all count as having one.
  RowSet placed_rows() const;

  /// Exact for files, and for arrays in host memory. Otherwise it is that of an even sample of the rows.
  Bounds bounds_of(const RowSet& rows) const;

  /// Of all points as they are now. Exact.
  Bounds bounds() const;

  /// Why the points are not on the preferred engine, or nothing.
  const std::string& why_slower() const { return why_slower_; }

 private:
  void describe();
  ExtraColumn extra_column(RowRange rows) const;
  std::vector<Cell> cells_at_hand(Row row, const Point& position, std::span<const std::size_t> columns) const;

  Engine* engine_;
  SharedSource source_;
  SharedAnnotations annotations_;
  SourceInfo info_;
  /// Of the first columns, as far as they were wanted.
  mutable std::vector<std::optional<Cell>> usual_cells_;
  std::unique_ptr<RecordCache> record_cache_;
  mutable std::unique_ptr<const RowStyle> style_;  ///< Packed points go on reading it.
  std::unique_ptr<PointSet> points_;               // After the source, whose memory it may borrow.
  std::string why_slower_;
};

}  // namespace nearglow
