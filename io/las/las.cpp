// LAS: a binary header, variable-length records, and points of one size. In LAZ and COPC they are compressed.

#include "core/error.h"
#include "core/text.h"
#include "io/byte_stream.h"
#include "io/formats.h"
#include "io/las/table.h"
#include "io/limits.h"
#include "io/little_endian.h"
#include "io/trailing_bytes.h"

namespace nearglow {
namespace {

/// Compressed points have no known length, so this looks for a second file's header after their chunk table.
[[maybe_unused]] std::vector<std::string> notes_on_joined_file(std::string_view file,
                                                               const LasHeader& header) {
  if (header.points == 0) return {};
  const auto table = little_endian_at<std::uint64_t>(file, header.points_offset);
  for (std::size_t at = file.find("LASF", table); at != std::string_view::npos;
       at = file.find("LASF", at + 1)) {
    const std::string_view rest = file.substr(at);
    if (rest.size() > las_offsets::major_version && rest[4] != '_' && rest[las_offsets::major_version] == 1)
      return {trailing_bytes_note(rest.size())};
  }
  return {};
}

Contents read_compressed(Buffer<char> file, const LasHeader& header, const ProgressRange& progress) {
  if constexpr (NEARGLOW_HAS_LAZ) {
    Buffer<char> points = unpack_laz(view_of(file), header, progress);
    Contents contents{.format = header.find("copc", 1) != nullptr ? "COPC" : "LAZ",
                      .notes = notes_on_joined_file(view_of(file), header)};
    contents.table = LasTable::of_laz(std::move(file), header, std::move(points));
    return contents;
  }
  throw Error(
      "it is a LAZ file, which this nearglow does not read. Install LASzip (laszip from conda-forge) and "
      "build nearglow again");
}

}  // namespace

Contents read_las(Buffer<char> bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  const LasHeader header = parse_las_header(view_of(bytes));
  if (header.is_compressed) return read_compressed(std::move(bytes), header, progress);

  Contents contents{"LAS"};
  Row points = header.points;
  require_room(points, "point", header.point_bytes, bytes.size() - header.points_offset);
  if (points == 0) {  // A writer that was stopped, or wrote to a pipe, never went back to fill in the count.
    points = (header.points_end - header.points_offset) / header.point_bytes;
    contents.notes.push_back("its header counts no points, and its size suggests " + format_count(points));
  } else {
    const std::size_t end = std::min(header.points_offset + points * header.point_bytes, header.points_end);
    if (const std::size_t unread = header.points_end - end + bytes.size() - header.records_end; unread > 0)
      contents.notes.push_back(trailing_bytes_note(unread));
  }
  contents.table = LasTable::of_las(std::move(bytes), header, points);
  return contents;
}

}  // namespace nearglow
