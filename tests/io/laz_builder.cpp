#include <laszip/laszip_api.h>

#include <memory>
#include <sstream>
#include <stdexcept>

#include "tests/io/builders.h"

namespace nearglow {
namespace {

using Handle = std::unique_ptr<void, decltype(&laszip_destroy)>;

void require(laszip_I32 status) {
  if (status != 0) throw std::runtime_error("LASzip could not compress a test's file");
}

Handle create() {
  laszip_POINTER handle = nullptr;
  require(laszip_create(&handle));
  return {handle, laszip_destroy};
}

}  // namespace

std::string laz(const LasFile& file, std::uint32_t chunk_points) {
  std::istringstream in(las(file));
  const Handle reader = create();
  laszip_BOOL is_compressed = 0;
  laszip_header* header = nullptr;
  laszip_point* point = nullptr;
  require(laszip_open_reader_stream(reader.get(), in, &is_compressed));
  require(laszip_get_header_pointer(reader.get(), &header));
  require(laszip_get_point_pointer(reader.get(), &point));

  std::ostringstream out;
  const Handle writer = create();
  require(laszip_set_header(writer.get(), header));
  require(laszip_set_chunk_size(writer.get(), chunk_points));
  require(laszip_request_native_extension(writer.get(), 1));
  require(laszip_open_writer_stream(writer.get(), out, 1, 0));
  for (std::size_t i = 0; i < file.points.size(); ++i) {
    require(laszip_read_point(reader.get()));
    require(laszip_set_point(writer.get(), point));
    require(laszip_write_point(writer.get()));
  }
  require(laszip_close_writer(writer.get()));
  require(laszip_close_reader(reader.get()));
  return out.str();
}

}  // namespace nearglow

/// LASzip 3.4.3 never frees 72 bytes of the decoder for a layered chunk.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): a sanitizer's hook.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:LASreadItemCompressed_POINT14_v\n";
}
