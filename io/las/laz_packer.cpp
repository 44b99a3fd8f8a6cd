// LASzip writes only whole files, on one thread. So each chunk is cut out of a small file of its own.

#include "io/las/laz_packer.h"

#include <fmt/core.h>
#include <laszip/laszip_api.h>

#include <algorithm>
#include <sstream>

#include "core/text.h"
#include "io/limits.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

class Encoder {
 public:
  /// Starts a LAS 1.4 file with one record, LASzip's.
  Encoder(std::streambuf& file, LasPointFormat format, std::size_t point_bytes, Row chunk_points)
      : stream_(&file) {
    laszip_POINTER created = nullptr;
    if (laszip_create(&created) != 0) throw std::bad_alloc();
    handle_.reset(created);
    laszip_header* header = nullptr;
    require(laszip_get_header_pointer(created, &header));
    header->version_minor = 4;
    header->header_size = las_offsets::end_in_1_4;
    header->offset_to_point_data = las_offsets::end_in_1_4;
    header->point_data_format = static_cast<laszip_U8>(format.number);
    header->point_data_record_length = static_cast<laszip_U16>(point_bytes);
    require(laszip_request_native_extension(created, 1));
    require(laszip_set_chunk_size(created, static_cast<laszip_U32>(chunk_points)));
    require(laszip_open_writer_stream(created, stream_, /*compress=*/1, /*do_not_write_header=*/0));
    require(laszip_get_point_pointer(created, &point_));
  }

  /// The point that write() takes.
  laszip_point& point() { return *point_; }
  void write() { require(laszip_write_point(handle_.get())); }
  void finish() { require(laszip_close_writer(handle_.get())); }

 private:
  struct Destroy {
    void operator()(laszip_POINTER handle) const {
      laszip_close_writer(handle);
      laszip_destroy(handle);
    }
  };

  void require(laszip_I32 status) const {
    if (!stream_) throw std::bad_alloc();
    if (status == 0) return;
    laszip_CHAR* message = nullptr;
    laszip_get_error(handle_.get(), &message);
    throw Error(fmt::format("LASzip cannot compress the points: {}", message));
  }

  std::ostream stream_;
  std::unique_ptr<void, Destroy> handle_;
  laszip_point* point_ = nullptr;
};

/// A file that is at whatever position it is told, and keeps only what was written since the last seek.
class PretendFile final : public std::streambuf {
 public:
  void advance(std::size_t size_bytes) { position_ += static_cast<off_type>(size_bytes); }
  const std::string& since_seek() const { return since_seek_; }

 private:
  int_type overflow(int_type byte) override {
    since_seek_ += traits_type::to_char_type(byte);
    return byte;
  }
  pos_type seekoff(off_type /*offset*/, std::ios::seekdir /*from*/, std::ios::openmode /*mode*/) override {
    return position_;
  }
  pos_type seekpos(pos_type position, std::ios::openmode /*mode*/) override {
    since_seek_.clear();
    return position_ = position;
  }

  off_type position_ = 1;  ///< LASzip takes 0 to mean that there are no chunks.
  std::string since_seek_;
};

/// Takes fields off the front of a point's record.
struct FieldReader {
  std::string_view rest;

  template <class... Numbers>
  void take(Numbers&... numbers) {
    ((numbers = little_endian_at<Numbers>(rest, 0), rest.remove_prefix(sizeof numbers)), ...);
  }

  void take_bytes(laszip_U8* out, std::size_t count) {
    std::copy_n(rest.begin(), count, out);
    rest.remove_prefix(count);
  }
};

/// Three flags lie in the lowest bits of `flags`, and two about the scan in the highest of `scan`.
void set_flags(unsigned flags, unsigned scan, laszip_point& point) {
  point.synthetic_flag = flags & 1;
  point.keypoint_flag = flags >> 1 & 1;
  point.withheld_flag = flags >> 2 & 1;
  point.scan_direction_flag = scan >> 6 & 1;
  point.edge_of_flight_line = scan >> 7 & 1;
}

void take_legacy_fields(FieldReader& fields, laszip_point& point) {
  laszip_U8 returns = 0;
  laszip_U8 kind = 0;
  fields.take(returns, kind, point.scan_angle_rank, point.user_data);
  point.return_number = returns & 7;
  point.number_of_returns = returns >> 3 & 7;
  point.classification = kind & 31;
  set_flags(kind >> 5, returns, point);
}

/// LASzip wants the legacy flags to agree, and the legacy class to be 0.
void take_extended_fields(FieldReader& fields, laszip_point& point) {
  laszip_U8 returns = 0;
  laszip_U8 flags = 0;
  fields.take(returns, flags, point.extended_classification, point.user_data, point.extended_scan_angle);
  point.extended_point_type = 1;
  const unsigned number_of_returns = returns >> 4;
  point.extended_return_number = returns & 15;
  point.extended_number_of_returns = number_of_returns & 15;
  point.extended_classification_flags = flags & 15;
  point.extended_scanner_channel = flags >> 4 & 3;
  set_flags(flags, flags, point);
}

void take_point(std::string_view record, LasPointFormat format, laszip_point& point) {
  FieldReader fields{record};
  fields.take(point.X, point.Y, point.Z, point.intensity);
  format.is_extended() ? take_extended_fields(fields, point) : take_legacy_fields(fields, point);
  fields.take(point.point_source_ID);
  if (format.has_time()) fields.take(point.gps_time);
  if (format.has_color()) fields.take(point.rgb[0], point.rgb[1], point.rgb[2]);
  if (format.has_infrared()) fields.take(point.rgb[3]);
  if (format.has_waveform()) fields.take_bytes(point.wave_packet, sizeof point.wave_packet);
  fields.take_bytes(point.extra_bytes, fields.rest.size());
}

class LaszipPacker final : public LazPacker {
 public:
  explicit LaszipPacker(const LasHeader& header) : format_(header.format), point_bytes_(header.point_bytes) {}

  /// LASzip's usual number, unless the points are so wide that a chunk would take much memory.
  Row chunk_points() const override { return std::min<Row>(50'000, (8 << 20) / point_bytes_); }

  std::string record() const override {
    const std::string file = file_of({});
    return std::string(parse_las_header(file).records.at(0).bytes);
  }

  std::string chunk(std::string_view points) const override {
    const std::string file = file_of(points);
    const auto points_offset = little_endian_at<std::uint32_t>(file, las_offsets::points_offset);
    const std::size_t begin = points_offset + sizeof(std::uint64_t);
    return file.substr(begin, little_endian_at<std::uint64_t>(file, points_offset) - begin);
  }

  /// The table is compressed too. LASzip makes it for chunks of one point that seem to have these sizes, and
  /// writes it after a seek. An empty one is a version and a count of 0.
  std::string chunk_table(std::span<const std::size_t> sizes) const override {
    if (sizes.empty()) return {0, 0, 0, 0, 0, 0, 0, 0};
    constexpr LasPointFormat smallest{0};
    PretendFile file;
    Encoder encoder(file, smallest, smallest.size_bytes(), 1);
    for (const std::size_t size_bytes : sizes) {
      encoder.write();
      file.advance(size_bytes);
    }
    encoder.finish();
    return file.since_seek();
  }

 private:
  std::string file_of(std::string_view points) const {
    std::stringbuf file(std::ios::out);
    Encoder encoder(file, format_, point_bytes_, chunk_points());
    for (; !points.empty(); points.remove_prefix(point_bytes_)) {
      take_point(points.substr(0, point_bytes_), format_, encoder.point());
      encoder.write();
    }
    encoder.finish();
    return std::move(file).str();
  }

  LasPointFormat format_;
  std::size_t point_bytes_;
};

}  // namespace

std::unique_ptr<LazPacker> make_laz_packer(const LasHeader& header) {
  if (header.extra_bytes() > max_laz_extra_bytes) {
    throw Error(fmt::format("the points have {}, and the limit for LAZ is {}. Export to .las",
                            counted(header.extra_bytes(), "extra byte"), format_count(max_laz_extra_bytes)));
  }
  return std::make_unique<LaszipPacker>(header);
}

}  // namespace nearglow
