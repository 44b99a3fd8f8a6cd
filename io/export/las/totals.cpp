#include "io/export/las/totals.h"

#include <fmt/core.h>

#include <numeric>

#include "core/text.h"
#include "dataset/cells.h"
#include "io/little_endian.h"

namespace nearglow {

void LasTotals::Range::add(const Cell& value) {
  if (is_missing_cell(value, {})) return;
  if (least == Cell() || value < least) least = value;
  if (greatest == Cell() || value > greatest) greatest = value;
}

LasTotals::LasTotals(const LasHeader& header)
    : header_(&header), fields_(las_ranged_fields(header)), ranges_(fields_.size()) {}

void LasTotals::add(std::string_view points) {
  const int return_bits = header_->format.is_extended() ? 0xF : 0x7;
  for (std::size_t at = 0; at < points.size(); at += header_->point_bytes) {
    ++of_return_[points[at + las_offsets::point_returns] & return_bits];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double step = little_endian_at<std::int32_t>(points, at + axis * sizeof(std::int32_t));
      steps_.add(axis, step, step);
    }
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const BinaryColumn& column = fields_[i].column;
      const Cell value = cell_at(&points[at + column.offset_bytes], column.type);
      if (value != column.no_data) ranges_[i].add(value);
    }
  }
}

void LasTotals::add(const LasTotals& other) {
  std::ranges::transform(of_return_, other.of_return_, of_return_.begin(), std::plus());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    steps_.add(axis, other.steps_.low[axis], other.steps_.high[axis]);
  }
  for (std::size_t i = 0; i < ranges_.size(); ++i) {
    ranges_[i].add(other.ranges_[i].least);
    ranges_[i].add(other.ranges_[i].greatest);
  }
}

std::string LasTotals::stated_in(std::string_view file) const {
  std::string copy(file);
  put_counts(copy);
  put_bounds(copy);
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    state_range(fields_[i], ranges_[i].least, ranges_[i].greatest,
                &copy[fields_[i].descriptor - file.data()]);
  }
  return copy;
}

/// Each count of points is followed by those of the returns. LAS 1.4 has the old 32-bit ones only if an old
/// program could read the file, and otherwise zeros.
void LasTotals::put_counts(std::string& file) const {
  constexpr std::size_t legacy_returns = 5;
  std::array<Row, 16> counts = of_return_;
  counts[0] = std::accumulate(of_return_.begin(), of_return_.end(), Row{0});
  const bool has_wide_counts = header_->minor_version >= 4;
  const bool fits = counts[0] <= std::numeric_limits<std::uint32_t>::max();
  if (!fits && !has_wide_counts)
    throw Error(fmt::format("LAS 1.{} cannot count {}", header_->minor_version, counted(counts[0], "point")));
  const bool has_legacy_counts = !has_wide_counts || (fits && !header_->format.is_extended());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const auto legacy = static_cast<std::uint32_t>(has_legacy_counts ? counts[i] : 0);
    if (i <= legacy_returns)
      put_little_endian(legacy, &file[las_offsets::legacy_point_count + i * sizeof legacy]);
    if (has_wide_counts) put_little_endian(counts[i], &file[las_offsets::point_count + i * sizeof(Row)]);
  }
}

/// They are computed as the specification has readers compute coordinates, so that no point lies outside.
void LasTotals::put_bounds(std::string& file) const {
  char* out = &file[las_offsets::bounds];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Scaling scaling{little_endian_at<double>(file, las_offsets::scales + axis * sizeof(double)),
                          little_endian_at<double>(file, las_offsets::origins + axis * sizeof(double))};
    const bool is_empty = steps_.low[axis] > steps_.high[axis];
    const double first = is_empty ? 0 : scaling.apply(steps_.low[axis]);
    const double last = is_empty ? 0 : scaling.apply(steps_.high[axis]);
    out = put_little_endian(std::max(first, last), out);
    out = put_little_endian(std::min(first, last), out);
  }
}

}  // namespace nearglow
