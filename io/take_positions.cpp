#include "io/take_positions.h"

#include <algorithm>
#include <limits>
#include <mutex>

namespace nearglow {
namespace {

/// Few enough to stay in the cache, and enough to repay a text table's search for the first of them.
constexpr Row batch_rows = 16 << 10;

struct Batch {
  Bounds bounds;
  bool is_exact = true;
};

template <class Number, int Dimensions>
Batch store(std::span<const double> numbers, Number* out) {
  using Wide = Vec<double, Dimensions>;
  Wide low(std::numeric_limits<double>::infinity());
  Wide high = -low;
  Row points = 0;
  bool is_exact = true;
  for (std::size_t i = 0; i < numbers.size(); i += Dimensions) {
    bool has_position = true;
    for (int axis = 0; axis < Dimensions; ++axis) {
      has_position &= std::isfinite(numbers[i + axis]);
    }
    if (!has_position) {
      std::fill_n(out + i, Dimensions, std::numeric_limits<Number>::quiet_NaN());
      continue;
    }
    for (int axis = 0; axis < Dimensions; ++axis) {
      const double number = numbers[i + axis];
      const auto stored = static_cast<Number>(number);
      out[i + axis] = stored;
      is_exact &= stored == number;
      low[axis] = std::min(low[axis], number);
      high[axis] = std::max(high[axis], number);
    }
    ++points;
  }
  if (points == 0) return {};
  return {{to_point(low), to_point(high), points}, is_exact};
}

/// Empty if some coordinate is not exactly a `Number`.
template <class Number>
std::optional<TablePositions> take_as(const Table& table, std::span<const std::size_t> axes,
                                      const Stage& stage) {
  const std::size_t dimensions = axes.size();
  TablePositions taken{PointArray(table.rows(), static_cast<int>(dimensions), number_type_of<Number>)};
  Number* const coordinates = taken.points.coordinates<Number>().data();
  struct Inexact {};
  std::mutex merging;
  const auto take_batch = [&](Row begin, Row end) {
    Buffer<double> numbers((end - begin) * dimensions, "a batch of points");
    table.read_numbers(axes, begin, numbers.span());
    Number* const out = coordinates + begin * dimensions;
    const Batch batch =
        dimensions == 2 ? store<Number, 2>(numbers.span(), out) : store<Number, 3>(numbers.span(), out);
    if (!batch.is_exact) throw Inexact();

    const std::scoped_lock lock(merging);
    taken.bounds.add(batch.bounds);
    if (batch.bounds.points < end - begin && begin < taken.first_without_position.value_or(end)) {
      const Number* gap = std::find_if(out, out + numbers.size(), [](Number n) { return std::isnan(n); });
      taken.first_without_position = (gap - coordinates) / dimensions;
    }
  };
  try {
    in_parallel(table.rows(), batch_rows, stage, take_batch);
  } catch (const Inexact&) {
    return std::nullopt;
  }
  return taken;
}

}  // namespace

TablePositions take_positions(const Table& table, std::span<const std::size_t> axes, const Stage& stage) {
  if (axes.size() < 2 || axes.size() > 3) throw UsageError("positions need two or three columns");
  // Data that needs float64 nearly always shows it in the first batch, so the attempt costs little.
  std::optional<TablePositions> narrow = take_as<float>(table, axes, stage);
  return narrow ? std::move(*narrow) : take_as<double>(table, axes, stage).value();
}

}  // namespace nearglow
