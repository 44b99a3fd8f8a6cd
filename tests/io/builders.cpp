#include "tests/io/builders.h"

#include <fmt/core.h>
#include <lzf.h>
#include <zlib.h>

namespace nearglow {
namespace {

using namespace std::string_literals;

std::string padded(std::string text, std::size_t size_bytes) {
  text.resize(size_bytes);
  return text;
}

template <class Length>
std::string joined(const std::vector<LasFile::Record>& records) {
  std::string bytes;
  for (const LasFile::Record& record : records) {
    bytes += "\0\0"s + padded(record.user, 16) + packed({record.id}) +
             packed({static_cast<Length>(record.payload.size())}) + padded("", 32) + record.payload;
  }
  return bytes;
}

}  // namespace

std::string gzip(std::string text) {
  z_stream zlib{};
  deflateInit2(&zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  std::string bytes(deflateBound(&zlib, text.size()), '\0');
  zlib.next_in = reinterpret_cast<Bytef*>(text.data());
  zlib.avail_in = static_cast<uInt>(text.size());
  zlib.next_out = reinterpret_cast<Bytef*>(bytes.data());
  zlib.avail_out = static_cast<uInt>(bytes.size());
  deflate(&zlib, Z_FINISH);
  bytes.resize(zlib.total_out);
  deflateEnd(&zlib);
  return bytes;
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data, bool by_column,
                char version) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type,
                                         by_column ? "True" : "False", shape);
  return "\x93NUMPY"s + version + '\0' + u32(header.size()).substr(0, version == 1 ? 2 : 4) + header + data;
}

std::string ply(const std::string& format, const std::string& declarations, const std::string& data) {
  return "ply\nformat " + format + " 1.0\n" + declarations + "end_header\n" + data;
}

std::string pcd(const std::string& fields, std::uint64_t points, const std::string& encoding,
                const std::string& data) {
  return fmt::format(
      "# .PCD v0.7\nVERSION 0.7\n{0}WIDTH {1}\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS {1}\nDATA {2}\n{3}",
      fields, points, encoding, data);
}

std::string pcd_lzf(const std::string& arrays) {
  std::string bytes(2 * arrays.size() + 16, '\0');
  bytes.resize(lzf_compress(arrays.data(), static_cast<unsigned>(arrays.size()), bytes.data(),
                            static_cast<unsigned>(bytes.size())));
  return u32(bytes.size()) + u32(arrays.size()) + bytes;
}

std::string las(const LasFile& file) {
  const std::size_t header_bytes = file.minor_version < 3 ? 227 : file.minor_version == 3 ? 235 : 375;
  const std::string records = joined<std::uint16_t>(file.records);
  std::string points;
  for (const std::string& point : file.points) {
    points += point;
  }
  const std::uint64_t count = file.count.value_or(file.points.size());
  const std::uint64_t points_end = header_bytes + records.size() + points.size();

  std::string header = padded("LASF", 24) + '\1' + static_cast<char>(file.minor_version) + padded("", 68);
  header += packed({static_cast<std::uint16_t>(header_bytes)}) + u32(header_bytes + records.size());
  header += u32(file.records.size()) + static_cast<char>(file.format);
  header += packed({static_cast<std::uint16_t>(file.points.front().size())});
  header +=
      padded(u32(file.minor_version < 4 ? count : 0), 24) + packed<double>({0.5, 0.25, 2, 1000, 2000, -10});
  header = padded(header, 235) + packed<std::uint64_t>({file.late_records.empty() ? 0 : points_end});
  header += u32(file.late_records.size()) + packed({count});
  return padded(header, header_bytes) + records + points + joined<std::uint64_t>(file.late_records);
}

std::string las_point(int format, std::int32_t x, std::int32_t y, std::int32_t z) {
  const auto is_any = [format](std::initializer_list<int> formats) {
    return std::find(formats.begin(), formats.end(), format) != formats.end();
  };
  std::string point = packed({x, y, z}) + packed<std::uint16_t>({900});
  point += format < 6 ? packed<std::uint8_t>({0b10'011'010, 0b101'00110, 0xF6, 7})
                      : packed<std::uint8_t>({0xC9, 0b10'10'1101, 200, 7}) + packed<std::int16_t>({-500});
  point += packed<std::uint16_t>({42});
  if (!is_any({0, 2})) point += packed({x + 0.5});
  if (is_any({2, 3, 5, 7, 8, 10})) point += packed<std::uint16_t>({0xFFFF, 0x8000, 0x0101});
  if (is_any({8, 10})) point += packed<std::uint16_t>({77});
  if (is_any({4, 5, 9, 10}))
    point += '\1' + packed<std::uint64_t>({60}) + u32(256) + packed<float>({1, 2, 3, 4});
  return point;
}

std::string las_descriptor(const std::string& name, int type, int options, const std::string& no_data,
                           const std::string& scales, const std::string& offsets) {
  return "\0\0"s + static_cast<char>(type) + static_cast<char>(options) + padded(name, 36) +
         padded(no_data, 72) + padded(scales, 24) + padded(offsets, 56);
}

LasFile las_strip(int format, int count) {
  LasFile file{.minor_version = format < 6 ? 3 : 4, .format = format};
  for (int i = 0; i < count; ++i) {
    file.points.push_back(las_point(format, i, i % 101 * i % 101, -i) + static_cast<char>(i) + 'e');
  }
  return file;
}

}  // namespace nearglow
