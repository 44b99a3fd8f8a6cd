#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// Small files of each format, for the tests and as the fuzzers' seeds.
namespace nearglow {

template <class Number>
std::string packed(std::initializer_list<Number> numbers, std::endian order = std::endian::little) {
  std::string bytes;
  for (const Number& number : numbers) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (order != std::endian::native) std::reverse(bytes.end() - sizeof number, bytes.end());
  }
  return bytes;
}

inline std::string u32(std::uint64_t number) {
  return packed({static_cast<std::uint32_t>(number)});
}

std::string gzip(std::string text);

/// The header has no padding, so the data starts at any alignment.
std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool by_column = false, char version = 1);

std::string ply(const std::string& format, const std::string& declarations, const std::string& data);

/// `fields` is the lines FIELDS, SIZE, TYPE and COUNT.
std::string pcd(const std::string& fields, std::uint64_t points, const std::string& encoding,
                const std::string& data);

/// The data of a compressed PCD file.
std::string pcd_lzf(const std::string& arrays);

/// Its scales are 0.5, 0.25 and 2, and its offsets 1000, 2000 and -10.
struct LasFile {
  struct Record {
    std::string user;
    std::uint16_t id = 0;
    std::string payload;
  };

  int minor_version = 2;
  int format = 0;
  std::vector<std::string> points;
  std::optional<std::uint64_t> count;  ///< For a header that is wrong about the points.
  std::vector<Record> records;
  std::vector<Record> late_records;
};

std::string las(const LasFile& file);

/// A point whose other fields have fixed values that tell them apart.
std::string las_point(int format, std::int32_t x, std::int32_t y, std::int32_t z);

/// Describes one field of the extra bytes.
std::string las_descriptor(const std::string& name, int type, int options = 0,
                           const std::string& no_data = "", const std::string& scales = "",
                           const std::string& offsets = "");

/// `count` different points, each with two extra bytes.
LasFile las_strip(int format, int count);

/// The file as LASzip compresses it. Defined only in a build with LASzip.
std::string laz(const LasFile& file, std::uint32_t chunk_points);

}  // namespace nearglow
