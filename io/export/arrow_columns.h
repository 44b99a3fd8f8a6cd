#pragma once

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "core/error.h"
#include "io/export/column_types.h"

namespace nearglow {

/// An export's columns as Arrow arrays. Times stay times, and a GeoParquet file's geometries stay geometries.
class ArrowColumns {
 public:
  /// `batches` must outlive it.
  ArrowColumns(const ExportBatches& batches, const std::vector<ColumnType>& types);

  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  /// The columns that a batch needs. The others come straight from the source's arrays.
  const std::vector<std::size_t>& wanted() const { return wanted_; }

  std::shared_ptr<arrow::RecordBatch> records_of(ExportBatch& batch) const;

 private:
  std::vector<std::function<std::shared_ptr<arrow::Array>(ExportBatch&)>> builders_;
  std::vector<std::size_t> wanted_;
  std::shared_ptr<arrow::Schema> schema_;
};

inline void require_written(const arrow::Status& status) {
  if (!status.ok()) throw Error("Parquet could not be written: " + status.message());
}

template <class Value>
Value written(arrow::Result<Value> result) {
  require_written(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace nearglow
