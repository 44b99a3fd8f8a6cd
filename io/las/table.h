#pragma once

#include "io/crs/coordinate_system.h"
#include "io/las/envelope.h"
#include "io/las/laz_records.h"

namespace nearglow {

/// The points of a LAS or LAZ file, with all that an export needs to write them again.
class LasTable final : public BinaryTable, public Georeferenced {
 public:
  /// `header` is that of `file`. `records` are its points, uncompressed.
  LasTable(const SharedBytes& file, const LasHeader& header, const SharedBytes& records);

  std::vector<Row> batch_starts() const override;
  std::vector<Row> quick_rows(std::size_t most) const override;
  void keep_rows(std::span<const Row> rows) const override;

  CoordinateSystem coordinate_system() const override { return system_; }
  std::vector<std::size_t> coordinate_columns() const override { return {0, 1, 2}; }

  const LasEnvelope& envelope() const { return envelope_; }
  /// The records of some ascending rows as the file stores them, uncompressed.
  std::string records_of(std::span<const Row> rows) const;

 private:
  LasEnvelope envelope_;
  CoordinateSystem system_;
  const ChunkedRecords* chunked_;  ///< The table's bytes, if they are decoded on demand.
};

}  // namespace nearglow
