#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <vector>

#include "core/positions.h"

namespace nearglow {

/// Consecutive rows of one of a file's columns, before it is flattened.
struct ArrowChunk {
  std::shared_ptr<arrow::Array> array;
  Row first = 0;
};

/// The arrays of a Parquet or Feather file, in memory or on disk. Many threads may read them at once.
class ArrowChunks {
 public:
  virtual ~ArrowChunks() = default;

  virtual Row rows() const = 0;
  virtual const arrow::Schema& schema() const = 0;

  /// The chunk that holds `row`, which must exist. It must not outlive this object.
  virtual ArrowChunk chunk_at(int column, Row row) const = 0;

  /// On disk, the bounds of the row groups or batches, as Table::batch_starts. In memory, none.
  virtual std::vector<Row> group_starts() const { return {}; }
};

}  // namespace nearglow
