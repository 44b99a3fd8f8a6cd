#pragma once

#include "io/crs/coordinate_system.h"
#include "io/las/envelope.h"

namespace nearglow {

/// The points of a LAS or LAZ file, with all that an export needs to write them again.
class LasTable final : public BinaryTable, public Georeferenced {
 public:
  /// `header` is that of `file`, which has `points` points.
  static std::shared_ptr<LasTable> of_las(Buffer<char> file, const LasHeader& header, Row points);
  /// `points` are the unpacked ones of `file`.
  static std::shared_ptr<LasTable> of_laz(Buffer<char> file, const LasHeader& header, Buffer<char> points);

  /// Use one of the functions above. The first point lies at `offset_bytes`.
  LasTable(Buffer<char> bytes, std::size_t offset_bytes, Row points, const LasHeader& header,
           LasEnvelope envelope);

  CoordinateSystem coordinate_system() const override { return system_; }
  std::vector<std::size_t> coordinate_columns() const override { return {0, 1, 2}; }

  const LasEnvelope& envelope() const { return envelope_; }
  /// A point's record as the file stores it, uncompressed.
  std::string_view point(Row row) const { return {address(column(0), row), column(0).stride_bytes}; }

 private:
  LasEnvelope envelope_;
  CoordinateSystem system_;
  Buffer<char> packed_file_;  ///< A LAZ file's bytes, if the envelope's waveforms lie in them.
};

}  // namespace nearglow
