#include "io/take_positions.h"

#include <algorithm>
#include <limits>
#include <mutex>

#include "io/column_ranges.h"
#include "io/side_by_side.h"

namespace nearglow {
namespace {

using AxisColumns = std::span<const std::size_t>;

/// Always returns true. The result only matches the signature of the float overload.
template <std::size_t Dimensions>
bool read_exactly(const Table& table, AxisColumns axes, Row first, std::span<double> out) {
  const RowRange rows{first, out.size() / Dimensions};
  if (const auto integers = SideBySide<std::int32_t, Dimensions>::find(table, axes, rows)) {
    integers->read_numbers(out);
  } else if (const auto doubles = SideBySide<double, Dimensions>::find(table, axes, rows);
             doubles && !doubles->is_scaled()) {
    doubles->copy(out);
  } else {
    table.read_numbers(axes, first, out);
  }
  return true;
}

/// False if some row that has a position would lose digits.
template <std::size_t Dimensions, class Number>
bool narrow_exactly(std::span<const double> wide, std::size_t wide_columns, std::span<Number> out) {
  for (std::size_t row = 0; row < out.size(); row += Dimensions) {
    const double* const position = &wide[row / Dimensions * wide_columns];
    bool is_exact = true;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      out[row + axis] = static_cast<Number>(position[axis]);
      is_exact &= out[row + axis] == position[axis];
    }
    if (!is_exact && std::all_of(position, position + Dimensions, [](double n) { return std::isfinite(n); }))
      return false;
  }
  return true;
}

/// The result is that of narrow_exactly.
template <std::size_t Dimensions>
bool read_exactly(const Table& table, AxisColumns axes, Row first, std::span<float> out) {
  const RowRange rows{first, out.size() / Dimensions};
  if (const auto floats = SideBySide<float, Dimensions>::find(table, axes, rows);
      floats && !floats->is_scaled()) {
    floats->copy(out);
    return true;
  }
  Buffer<double> wide(out.size(), "a batch of points");
  read_exactly<Dimensions>(table, axes, first, wide.span());
  return narrow_exactly<Dimensions>(wide.span(), Dimensions, out);
}

/// The same, and it hands the rows' ids to their reader if the scan has one.
template <std::size_t Dimensions, class Number>
bool read_with_ids(const RowScan& scan, RowRange rows, std::span<Number> out) {
  const Table& table = scan.table();
  if (scan.ids() == nullptr) return read_exactly<Dimensions>(table, scan.axes(), rows.first, out);
  std::vector<std::size_t> columns{scan.ids()->column()};
  // Binary axes have a faster way of their own.
  const bool is_binary = stored_cell(table, scan.axes().front(), rows.first).has_value();
  if (!is_binary) columns.insert(columns.end(), scan.axes().begin(), scan.axes().end());
  Buffer<double> numbers(rows.count * columns.size(), "a batch of points");
  table.read_numbers(columns, rows.first, numbers.span());
  const bool is_exact = is_binary
                            ? read_exactly<Dimensions>(table, scan.axes(), rows.first, out)
                            : narrow_exactly<Dimensions>(numbers.span().subspan(1), columns.size(), out);
  for (Row row = 0; !is_binary && row < rows.count; ++row) {
    numbers[row] = numbers[row * columns.size()];
  }
  scan.ids()->add(rows.first, numbers.span().first(rows.count));
  return is_exact;
}

/// Sets every axis to NaN in rows that lack a position, and returns their count.
template <std::size_t Dimensions, class Number>
Row mark_missing(std::span<Number> coordinates) {
  Row missing = 0;
  for (auto row = coordinates.begin(); row != coordinates.end(); row += Dimensions) {
    if (std::all_of(row, row + Dimensions, [](Number n) { return std::isfinite(n); })) continue;
    std::fill_n(row, Dimensions, std::numeric_limits<Number>::quiet_NaN());
    ++missing;
  }
  return missing;
}

/// Computes the bounds, and marks any rows that lack a position.
template <std::size_t Dimensions, class Number>
Bounds measure(std::span<Number> coordinates) {
  Bounds bounds{Point(0), Point(0), coordinates.size() / Dimensions};
  ColumnRanges<Dimensions> ranges = ranges_of<Dimensions, Number>(coordinates);
  if (!ranges.is_finite) {
    bounds.points -= mark_missing<Dimensions>(coordinates);
    ranges = ranges_of<Dimensions, Number>(coordinates);
  }
  for (int axis = 0; axis < static_cast<int>(Dimensions); ++axis) {
    bounds.min[axis] = ranges.low[axis];
    bounds.max[axis] = ranges.high[axis];
  }
  return bounds.points > 0 ? bounds : Bounds{};
}

/// Empty if some coordinate is not exactly a `Number`. It keeps the positions if `kept_rows` is not 0.
template <class Number, std::size_t Dimensions>
std::optional<TablePositions> take_as(RowScan& scan, Row kept_rows, std::span<PackedColor> colors,
                                      const ProgressRange& progress) {
  TablePositions taken{PointArray(kept_rows, Dimensions, number_type_of<Number>)};
  struct Inexact {};
  std::mutex merging;
  const auto take_batch = [&](RowRange rows, const RowScan::Offer& offer) {
    const Row begin = rows.first;
    const Row end = rows.end();
    PointArray batch(kept_rows > 0 ? 0 : rows.count, Dimensions, number_type_of<Number>);
    const std::span out = kept_rows > 0 ? taken.points.coordinates<Number>().subspan(begin * Dimensions,
                                                                                     rows.count * Dimensions)
                                        : batch.coordinates<Number>();
    if (!read_with_ids<Dimensions>(scan, rows, out)) throw Inexact();
    const Bounds bounds = measure<Dimensions>(out);
    const std::span some_colors = colors.empty() ? colors : colors.subspan(begin, rows.count);
    if (!colors.empty()) scan.colors().read(begin, some_colors);
    offer(Positions::interleaved(out.data(), rows.count, Dimensions, number_type_of<Number>), some_colors);

    const std::scoped_lock lock(merging);
    taken.bounds.add(bounds);
    if (bounds.points < end - begin && begin < taken.first_without_position.value_or(end)) {
      const auto gap = std::find_if(out.begin(), out.end(), [](Number n) { return std::isnan(n); });
      taken.first_without_position = begin + (gap - out.begin()) / Dimensions;
    }
  };
  try {
    scan.run(progress, take_batch);
  } catch (const Inexact&) {
    return std::nullopt;
  }
  return taken;
}

template <std::size_t Dimensions>
TablePositions take(RowScan& scan, Row kept_rows, std::span<PackedColor> colors,
                    const ProgressRange& progress) {
  // Data that needs float64 nearly always shows it in the first batch, so the attempt costs little.
  std::optional<TablePositions> narrow = take_as<float, Dimensions>(scan, kept_rows, colors, progress);
  if (on_any_rank(scan.rank(), !narrow)) narrow.reset();
  return narrow ? std::move(*narrow) : take_as<double, Dimensions>(scan, kept_rows, colors, progress).value();
}

}  // namespace

void read_coordinates(const Table& table, std::span<const std::size_t> axes, Row first,
                      std::span<double> out) {
  axes.size() == 2 ? read_exactly<2>(table, axes, first, out) : read_exactly<3>(table, axes, first, out);
}

TablePositions take_positions(RowScan& scan, std::span<PackedColor> colors, const ProgressRange& progress) {
  return (scan.axes().size() == 2 ? take<2> : take<3>)(scan, scan.table().rows(), colors, progress);
}

TablePositions measure_positions(RowScan& scan, const ProgressRange& progress) {
  return (scan.axes().size() == 2 ? take<2> : take<3>)(scan, 0, {}, progress);
}

}  // namespace nearglow
