#include "io/las/laz_codec.h"

#include <laszip/laszip_api.h>

#include <algorithm>
#include <new>
#include <sstream>

#include "io/little_endian.h"

namespace nearglow {
namespace {

/// An in-memory file that records where it was last asked to seek, and allows seeking past its end.
class MemoryFile final : public std::stringbuf {
 public:
  explicit MemoryFile(std::string bytes) : std::stringbuf(std::move(bytes), std::ios::in) {}

  std::size_t last_seek() const { return last_seek_; }
  std::size_t offset() const { return gptr() - eback(); }

 private:
  pos_type seekpos(pos_type position, std::ios::openmode mode) override {
    last_seek_ = static_cast<std::size_t>(position);
    std::stringbuf::seekpos(position, mode);
    return position;
  }

  std::size_t last_seek_ = 0;
};

class Decoder {
 public:
  explicit Decoder(std::string bytes) : file_(std::move(bytes)) {
    if (laszip_create(&handle_) != 0) throw std::bad_alloc();
    laszip_BOOL is_compressed = 0;
    is_open_ = laszip_open_reader_stream(handle_, stream_, &is_compressed) == 0 &&
               laszip_get_point_pointer(handle_, &point_) == 0;
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() {
    laszip_close_reader(handle_);
    laszip_destroy(handle_);
  }

  /// Null if the point cannot be read.
  const laszip_point* next() { return is_open_ && laszip_read_point(handle_) == 0 ? point_ : nullptr; }
  bool seek(std::uint32_t point) { return is_open_ && laszip_seek_point(handle_, point) == 0; }
  const MemoryFile& file() const { return file_; }

 private:
  MemoryFile file_;
  std::istream stream_{&file_};
  laszip_POINTER handle_ = nullptr;
  laszip_point* point_ = nullptr;
  bool is_open_ = false;
};

template <class... Numbers>
char* put(char* out, Numbers... numbers) {
  ((out = put_little_endian(numbers, out)), ...);
  return out;
}

char* put_legacy_fields(const laszip_point& point, char* out) {
  const int scan = point.scan_direction_flag << 6 | point.edge_of_flight_line << 7;
  const int flags = point.synthetic_flag << 5 | point.keypoint_flag << 6 | point.withheld_flag << 7;
  return put(out, static_cast<char>(point.return_number | point.number_of_returns << 3 | scan),
             static_cast<char>(point.classification | flags), point.scan_angle_rank, point.user_data);
}

char* put_extended_fields(const laszip_point& point, char* out) {
  const int scan =
      point.extended_scanner_channel << 4 | point.scan_direction_flag << 6 | point.edge_of_flight_line << 7;
  return put(out, static_cast<char>(point.extended_return_number | point.extended_number_of_returns << 4),
             static_cast<char>(point.extended_classification_flags | scan), point.extended_classification,
             point.user_data, point.extended_scan_angle);
}

char* put_point(const laszip_point& point, LasPointFormat format, std::size_t extra_bytes, char* out) {
  out = put(out, point.X, point.Y, point.Z, point.intensity);
  out = format.is_extended() ? put_extended_fields(point, out) : put_legacy_fields(point, out);
  out = put(out, point.point_source_ID);
  if (format.has_time()) out = put(out, point.gps_time);
  if (format.has_color()) out = put(out, point.rgb[0], point.rgb[1], point.rgb[2]);
  if (format.has_infrared()) out = put(out, point.rgb[3]);
  if (format.has_waveform()) out = std::copy(std::begin(point.wave_packet), std::end(point.wave_packet), out);
  return std::copy_n(point.extra_bytes, extra_bytes, out);
}

}  // namespace

std::vector<std::size_t> decode_chunk_table(const LazScheme& scheme, std::string_view table,
                                            std::uint32_t count) {
  // With one point a chunk, a seek to a point goes to the chunk of that number and decodes nothing.
  const std::string start = scheme.file_start(count, 1, true);
  Decoder decoder(start + std::string(table));
  std::vector<std::size_t> offsets{0};
  for (std::uint32_t chunk = 1; chunk < count && decoder.seek(chunk); ++chunk) {
    if (decoder.file().last_seek() <= start.size() + offsets.back()) break;
    offsets.push_back(decoder.file().last_seek() - start.size());
  }
  return offsets;
}

std::optional<std::size_t> decode_chunk(const LazScheme& scheme, std::string_view chunk, std::span<char> out,
                                        const ProgressRange& progress) {
  constexpr std::uint32_t points_per_check = 64 << 10;
  const auto points = static_cast<std::uint32_t>(out.size() / scheme.point_bytes);
  const std::size_t extra_bytes = scheme.point_bytes - scheme.format.size_bytes();
  std::string file = scheme.file_start(points, points, false);
  const std::size_t start_bytes = file.size();
  Decoder decoder(std::move(file.append(chunk)));
  char* next = out.data();
  for (std::uint32_t i = 0; i < points; ++i) {
    const laszip_point* point = decoder.next();
    if (point == nullptr) return std::nullopt;
    next = put_point(*point, scheme.format, extra_bytes, next);
    if (i % points_per_check == 0) progress.check();
  }
  return decoder.file().offset() - start_bytes;
}

}  // namespace nearglow
