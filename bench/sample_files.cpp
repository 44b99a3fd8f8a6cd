#include "bench/sample_files.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

#include "core/error.h"
#include "scenes/maths.h"

namespace nearglow::bench {
namespace {

template <class Number>
void put(std::string& bytes, std::size_t offset, Number number) {
  std::memcpy(&bytes[offset], &number, sizeof(number));
}

/// LAS 1.2, with records of point format 2.
std::string las_header(Row rows) {
  std::string header(227, '\0');
  header.replace(0, 4, "LASF");
  put<std::uint16_t>(header, 24, 0x0201);
  put<std::uint16_t>(header, 94, 227);
  put<std::uint32_t>(header, 96, 227);
  put<std::uint8_t>(header, 104, 2);
  put<std::uint16_t>(header, 105, 26);
  put(header, 107, static_cast<std::uint32_t>(rows));
  for (int axis = 0; axis < 3; ++axis) {
    put(header, 131 + 8 * axis, 0.001);
    put(header, 155 + 8 * axis, 500'000.0);
  }
  return header;
}

std::string npy_header(Row rows, std::size_t columns) {
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
         fmt::format(
             "{:<117}\n",
             fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns));
}

std::string header_of(std::string_view format, Row rows) {
  if (format == "csv") return "x,y,label\n";
  if (format == "las") return las_header(rows);
  if (format == "npy") return npy_header(rows, 3);
  return fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty "
      "float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
      rows);
}

void append_record(std::string& bytes, std::string_view format, Row row) {
  const auto noise = [row](int index) { return random_bits(11, 4 * row + index); };
  if (format == "csv") {
    fmt::format_to(std::back_inserter(bytes), FMT_COMPILE("{}.{:06},-{}.{:06},{}\n"), noise(0) % 90,
                   noise(0) / 90 % 1'000'000, noise(1) % 10, noise(1) / 10 % 1'000'000, noise(2) % 10);
    return;
  }
  const std::size_t start = bytes.size();
  bytes.resize(start + (format == "npy" ? 12 : format == "ply" ? 15 : 26));
  for (int axis = 0; axis < 3; ++axis) {
    if (format == "las") {
      put(bytes, start + 4 * axis, noise(axis) >> 12);
      put(bytes, start + 20 + 2 * axis, static_cast<std::uint16_t>(noise(3) >> 8 * axis));
    } else {
      put(bytes, start + 4 * axis, unit_fraction(noise(axis)));
      if (format == "ply") put(bytes, start + 12 + axis, static_cast<std::uint8_t>(noise(3) >> 8 * axis));
    }
  }
}

}  // namespace

TemporaryFile::TemporaryFile(const std::string& extension)
    : path(std::filesystem::temp_directory_path() /
           fmt::format("nearglow-bench-{}.{}", std::random_device()(), extension)) {}

std::string wide_table(const std::string& format, Row rows, std::size_t columns) {
  const bool is_text = format == "csv";
  std::string bytes = is_text ? "" : npy_header(rows, columns);
  for (std::size_t column = 0; is_text && column < columns; ++column) {
    bytes += fmt::format("c{}{}", column, column + 1 < columns ? ',' : '\n');
  }
  for (Row cell = 0; cell < rows * columns; ++cell) {
    const float value = unit_fraction(random_bits(13, cell));
    if (is_text) {
      fmt::format_to(std::back_inserter(bytes), FMT_COMPILE("{:.4f}{}"), value,
                     (cell + 1) % columns != 0 ? ',' : '\n');
    } else {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
    }
  }
  return bytes;
}

SampleFile::SampleFile(const std::string& format, Row rows) : TemporaryFile(format) {
  std::ofstream file(path, std::ios::binary);
  std::string bytes = header_of(format, rows);
  for (Row row = 0; row < rows; ++row) {
    append_record(bytes, format, row);
    if (bytes.size() > 1 << 20 || row + 1 == rows) {
      file << bytes;
      bytes.clear();
    }
  }
  if (!file.flush()) throw Error(path + ": cannot be written");
}

}  // namespace nearglow::bench
