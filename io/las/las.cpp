// LAS: a binary header, variable-length records, and points of one size. In LAZ and COPC they are compressed.

#include "core/error.h"
#include "core/text.h"
#include "io/byte_stream.h"
#include "io/formats.h"
#include "io/las/header.h"
#include "io/limits.h"

namespace nearglow {
namespace {

Contents read_compressed(std::string_view file, const LasHeader& header, const ProgressRange& progress) {
  if constexpr (NEARGLOW_HAS_LAZ) {
    return {header.find("copc", 1) != nullptr ? "COPC" : "LAZ",
            std::make_shared<BinaryTable>(unpack_laz(file, header, progress), las_columns(header, 0),
                                          header.points)};
  }
  throw Error(
      "it is a LAZ file, which this nearglow does not read. Install LASzip (laszip from conda-forge) and "
      "build nearglow again");
}

}  // namespace

Contents read_las(Buffer<char> bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  const LasHeader header = parse_las_header(view_of(bytes));
  if (header.is_compressed) return read_compressed(view_of(bytes), header, progress);

  Contents contents{"LAS"};
  Row points = header.points;
  require_room(points, "point", header.point_bytes, bytes.size() - header.points_offset);
  if (points == 0) {  // A writer that was stopped, or wrote to a pipe, never went back to fill in the count.
    points = (header.points_end - header.points_offset) / header.point_bytes;
    contents.notes.push_back("its header counts no points, and its size suggests " + format_count(points));
  }
  std::vector<BinaryColumn> columns = las_columns(header, header.points_offset);
  contents.table = std::make_shared<BinaryTable>(std::move(bytes), std::move(columns), points);
  return contents;
}

}  // namespace nearglow
