#pragma once

#include <span>
#include <vector>

#include "core/progress_range.h"
#include "io/las/header.h"

namespace nearglow {

/// Records that are decoded on demand, a chunk at a time. A chunk's first record costs no decoding.
class ChunkedRecords : public FileBytes {
 public:
  /// As the functions batch_starts and keep_rows of Table.
  virtual std::vector<Row> chunk_starts() const = 0;
  virtual void keep(std::span<const Row> rows) const = 0;

 protected:
  using FileBytes::FileBytes;
};

/// The points of a LAZ file as a LAS file would store them. They are ChunkedRecords, unless the file is on
/// disk and its chunks are too large for that. Defined only in a build with LASzip.
SharedBytes laz_records(const SharedBytes& file, const LasHeader& header, const std::string& name,
                        const ProgressRange& progress);

}  // namespace nearglow
