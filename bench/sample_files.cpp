#include "bench/sample_files.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

#include "core/error.h"
#include "core/progress_range.h"
#include "core/system.h"
#include "core/tiles.h"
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

/// Where the scanner's pulses land, in metres.
class SurveyPlan {
 public:
  static constexpr Row line_points = 2000;

  explicit SurveyPlan(Row rows) : side_(std::sqrt(static_cast<double>(rows) / points_per_square_metre)) {
    const int strips = 1 + static_cast<int>(side_ / strip_spacing);
    double effort = 0;
    for (int strip = 0; strip <= strips; ++strip) {
      first_lines_.push_back(effort);
      effort += 1 + 2 * unit_fraction(random_bits(21, strip));
    }
    const double lines_per_effort = static_cast<double>(divide_up(rows, line_points)) / first_lines_.back();
    for (double& first : first_lines_) {
      first *= lines_per_effort;
    }
  }

  void write_line(Row line, std::string& bytes) const {
    const auto strip =
        std::ranges::upper_bound(first_lines_, static_cast<double>(line)) - first_lines_.begin() - 1;
    const double along =
        (static_cast<double>(line) - first_lines_[strip]) / (first_lines_[strip + 1] - first_lines_[strip]);
    const double y = side_ * (strip % 2 == 0 ? along : 1 - along);
    const double hills = 60 * std::sin(y / 410);
    const double valleys = 25 * std::cos(y / 130);
    for (Row i = 0; i < line_points; ++i) {
      const auto noise = [&](int index) {
        return unit_fraction(random_bits(hash32(22 + index), line * line_points + i));
      };
      const double across = static_cast<double>(line % 2 == 0 ? i : line_points - i) / line_points - 0.5;
      const double x =
          strip_spacing * (static_cast<double>(strip) + 1 + 1.3 * across * (1 + across * across)) +
          0.2 * noise(0);
      const auto wave = [](double turns) { return std::abs(turns - std::floor(turns) - 0.5) * 4 - 1; };
      const float cover =
          unit_fraction(random_bits(hash32(static_cast<std::uint32_t>(x / 23)), static_cast<Row>(y / 31)));
      const bool is_wood = cover < 0.35 && noise(1) < 0.7;
      const bool is_roof = cover > 0.9;
      const double z = 200 + hills * wave(x / 2900) + valleys * wave(x / 700) + 0.05 * noise(2) +
                       (is_wood   ? 22 * noise(3)
                        : is_roof ? 9
                                  : 0);
      const glm::dvec3 color = (is_wood   ? glm::dvec3(50, 95, 45)
                                : is_roof ? glm::dvec3(170, 90, 70)
                                          : glm::dvec3(90 + 80 * cover, 140, 85)) *
                               (0.8 + 0.4 * noise(4));
      const std::size_t start = bytes.size();
      bytes.resize(start + 26);
      const glm::dvec3 place(x, y + 0.2 * noise(5), z);
      for (int axis = 0; axis < 3; ++axis) {
        put(bytes, start + 4 * axis, static_cast<std::int32_t>(place[axis] * 1000));
        put(bytes, start + 20 + 2 * axis, static_cast<std::uint16_t>(color[axis] * 257));
      }
      put(bytes, start + 12, static_cast<std::uint16_t>(4000 * noise(4)));
      put<std::uint8_t>(bytes, start + 14, 0b001001);
      put<std::uint8_t>(bytes, start + 15, is_wood ? 5 : is_roof ? 6 : 2);
      put(bytes, start + 18, static_cast<std::uint16_t>(strip));
    }
  }

 private:
  static constexpr double points_per_square_metre = 20;
  static constexpr double strip_spacing = 400;

  double side_;
  std::vector<double> first_lines_;  ///< Of each strip, and of one more.
};

}  // namespace

void write_survey(const std::string& path, Row rows) {
  const std::optional<PositionedFile> file = PositionedFile::make(path);
  std::string header = las_header(rows);
  put(header, 163, 4'200'000.0);
  put(header, 171, 0.0);
  const auto write = [&](std::size_t offset, std::string_view bytes) {
    if (!file || !file->write_at(offset, bytes)) throw Error(path + ": cannot be written");
  };
  write(0, header);
  const SurveyPlan plan(rows);
  Progress unwatched;
  in_parallel(divide_up(rows, SurveyPlan::line_points), 64, ProgressRange(unwatched),
              [&](Row begin, Row end) {
                std::string bytes;
                for (Row line = begin; line < end; ++line) {
                  plan.write_line(line, bytes);
                }
                const Row first = begin * SurveyPlan::line_points;
                write(header.size() + first * 26, std::string_view(bytes).substr(0, (rows - first) * 26));
              });
}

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
