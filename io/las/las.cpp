// LAS: a binary header, variable-length records, and points of one size. In LAZ and COPC they are compressed.

#include "core/error.h"
#include "core/text.h"
#include "io/bytes/window.h"
#include "io/formats.h"
#include "io/las/table.h"
#include "io/limits.h"
#include "io/little_endian.h"
#include "io/trailing_bytes.h"

namespace nearglow {
namespace {

/// Compressed points have no known length, so this looks for a second file's header after their chunk table.
[[maybe_unused]] std::vector<std::string> notes_on_joined_file(const FileBytes& file,
                                                               const LasHeader& header) {
  if (header.points == 0) return {};
  const auto table = little_endian_at<std::uint64_t>(file.read(header.points_offset, 8).view, 0);
  ByteWindow window(file);
  for (std::size_t at = window.find("LASF", table); at != std::string_view::npos;
       at = window.find("LASF", at + 1)) {
    const std::string_view rest = window.from(at, las_offsets::major_version + 1);
    if (rest.size() > las_offsets::major_version && rest[4] != '_' && rest[las_offsets::major_version] == 1)
      return {trailing_bytes_note(file.size() - at)};
  }
  return {};
}

Contents read_compressed(const SharedBytes& file, const LasHeader& header, const std::string& name,
                         const ProgressRange& progress) {
  if constexpr (NEARGLOW_HAS_LAZ) {
    return {.format = header.find("copc", 1) != nullptr ? "COPC" : "LAZ",
            .table = std::make_shared<LasTable>(file, header, laz_records(file, header, name, progress)),
            .notes = notes_on_joined_file(*file, header)};
  }
  throw Error(
      "it is a LAZ file, which this nearglow does not read. Install LASzip (laszip from conda-forge) and "
      "build nearglow again");
}

}  // namespace

double unpacked_las_bytes(const SharedBytes& bytes) {
  const LasHeader header = parse_las_header(*bytes);
  return header.is_compressed ? static_cast<double>(header.points) * static_cast<double>(header.point_bytes)
                              : 0;
}

Contents read_las(const SharedBytes& bytes, const LoadOptions& options, const ProgressRange& progress) {
  const LasHeader header = parse_las_header(*bytes);
  if (header.is_compressed) return read_compressed(bytes, header, options.file_name, progress);

  Contents contents{"LAS"};
  Row points = header.points;
  require_room(points, "point", header.point_bytes, bytes->size() - header.points_offset);
  if (points == 0) {  // A writer that was stopped, or wrote to a pipe, never went back to fill in the count.
    points = (header.points_end - header.points_offset) / header.point_bytes;
    contents.notes.push_back("its header counts no points, and its size suggests " + format_count(points));
  } else {
    const std::size_t end = std::min(header.points_offset + points * header.point_bytes, header.points_end);
    if (const std::size_t unread = header.points_end - end + bytes->size() - header.records_end; unread > 0)
      contents.notes.push_back(trailing_bytes_note(unread));
  }
  contents.table = std::make_shared<LasTable>(
      bytes, header,
      slice_of(bytes, header.points_offset, header.points_offset + points * header.point_bytes));
  return contents;
}

}  // namespace nearglow
