#pragma once

#include "dataset/cells.h"
#include "dataset/sharded_table.h"
#include "dataset/source.h"
#include "io/load.h"

namespace nearglow {

/// A file or a set that has been read, or a caller's table, whose path is empty.
class FileSource final : public Source {
 public:
  /// A set's `read_from` must have its files listed.
  FileSource(Dataset read, Paths read_from, LoadOptions read_with = {})
      : FileSource(std::move(read), std::make_shared<const Paths>(std::move(read_from)),
                   std::move(read_with)) {}

  /// The frames of a trajectory share their list of files.
  FileSource(Dataset read, std::shared_ptr<const Paths> read_from, LoadOptions read_with)
      : dataset(std::move(read)),
        paths(*read_from),
        options(std::move(read_with)),
        shared_paths_(std::move(read_from)) {
    info_ = {.name = dataset.name,
             .path = paths.path(),
             .format = dataset.format,
             .notes = dataset.notes,
             .crs = dataset.crs,
             .length_unit = dataset.length_unit,
             .rows = dataset.table->rows(),
             .columns = dataset.table->names(),
             .records = dataset.records(),
             .positions =
                 dataset.packed || dataset.shards ? std::nullopt : std::optional(dataset.points.positions()),
             .packed = dataset.packed,
             .shards = dataset.shards,
             .bounds = dataset.bounds,
             .colors = dataset.colors.span(),
             .motion = dataset.frame ? Motion::frames : Motion::none};
    // The window must not wait for the disk to learn these.
    constexpr std::size_t most = 256;
    if (const Table& table = *dataset.table; may_wait_for(table))
      info_.usual_cells =
          usual_cells(table, 0, most, table.is_on_disk() ? table.quick_rows(most) : survey_rows(table));
  }

  const std::shared_ptr<const Paths>& shared_paths() const { return shared_paths_; }

  const Dataset dataset;
  const Paths& paths;
  const LoadOptions options;

 private:
  std::shared_ptr<const Paths> shared_paths_;
};

}  // namespace nearglow
