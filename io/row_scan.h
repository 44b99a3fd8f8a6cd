#pragma once

#include "core/ranks.h"
#include "dataset/particle_ids.h"
#include "dataset/preview.h"
#include "io/color_reader.h"

namespace nearglow {

/// The pass that takes a table's points, on all threads. With a preview it gives that a sample as it goes,
/// and takes first the rows that are in view.
class RowScan {
 public:
  /// `preview` may be null. All of them must outlive the scan.
  RowScan(const Table& table, std::span<const std::size_t> axes, ColorReader& colors, Preview* preview,
          std::string format);

  const Table& table() const { return table_; }
  std::span<const std::size_t> axes() const { return axes_; }
  ColorReader& colors() const { return colors_; }
  std::span<const Row> unit_starts() const { return starts_; }

  /// Makes the table a rank's share. All ranks then scan at once, and agree on how their points are stored.
  void share_with(Rank& rank) { rank_ = &rank; }
  /// Null unless it is one.
  Rank* rank() const { return rank_; }

  /// Finite positions from all over the table, in the order of their rows. The first call reads them, and
  /// starts the preview.
  const std::vector<Point>& sample(const ProgressRange& progress);

  /// Has the pass also read the ids of an array's points, which spares parsing each record twice. `ids` must
  /// outlive the scan.
  void also_read(ParticleIdReader& ids) { ids_ = &ids; }
  /// Null unless they are wanted.
  ParticleIdReader* ids() const { return ids_; }

  /// Takes the positions and the colours, if any, of the batch that is being visited.
  using Offer = std::function<void(const Positions&, std::span<const PackedColor>)>;
  using Visit = std::function<void(RowRange, const Offer&)>;

  /// Calls `visit` from many threads, with each row once, in batches of up to table_batch_rows.
  void run(const ProgressRange& progress, const Visit& visit);

 private:
  class Schedule;

  const Table& table_;
  std::span<const std::size_t> axes_;
  ColorReader& colors_;
  ParticleIdReader* ids_ = nullptr;
  Rank* rank_ = nullptr;
  Preview* preview_;
  std::string format_;
  std::vector<Row> starts_;

  std::optional<std::vector<Point>> sample_;
  std::vector<Row> sampled_rows_;
  std::shared_ptr<PointSample> shown_;
};

}  // namespace nearglow
