#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>
#include <vector>

#include "io/crs/coordinate_system.h"

namespace parquet {
class FileMetaData;
}

namespace nearglow {

/// What GeoParquet's metadata says of a table. Without valid metadata, everything is empty.
struct GeoColumns {
  explicit GeoColumns(const arrow::Schema& schema);

  std::string primary;
  CoordinateSystem system;  ///< Of the primary column.
  std::vector<std::string> names;
  /// The metadata for any subset of the rows: the same without bounding boxes.
  std::shared_ptr<const arrow::KeyValueMetadata> for_subset;
};

/// A file's GeoParquet metadata, or the equivalent of Parquet's own geometry types. Null if it has neither.
std::shared_ptr<const arrow::KeyValueMetadata> geo_metadata_of(const parquet::FileMetaData& footer);

}  // namespace nearglow
