#include "core/curve_sort.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include "core/hilbert.h"
#include "core/key_sort.h"

namespace nearglow {
namespace {

using Slots = tbb::blocked_range<Row>;
constexpr Row slots_per_task = 16 << 10;

/// Runs of equal keys in sorted items. It finds all of twice crowded_cell_points, without reading every item.
std::vector<std::span<std::uint64_t>> crowded_cells(std::span<std::uint64_t> items) {
  const auto key_in = [](std::uint64_t item) { return item >> 32; };
  std::vector<std::span<std::uint64_t>> cells;
  for (std::size_t slot = 0; slot + crowded_cell_points < items.size();) {
    if (key_in(items[slot]) != key_in(items[slot + crowded_cell_points])) {
      slot += crowded_cell_points;
      continue;
    }
    const auto [first, last] =
        std::equal_range(items.begin(), items.end(), items[slot],
                         [&](std::uint64_t a, std::uint64_t b) { return key_in(a) < key_in(b); });
    cells.emplace_back(first, last);
    slot = last - items.begin();
  }
  return cells;
}

template <class Points>
struct CurveSorter {
  using Bounding = Box<typename Points::Number, Points::axis_count>;
  static constexpr HilbertTable<Points::axis_count> hilbert{};

  Points points;
  const RowSet* kept;
  const ProgressRange& progress;

  /// Sorts the rows of `cell`, or all rows if that is null.
  CurveOrder sort(const std::uint64_t* cell, Row count) const {  // NOLINT(misc-no-recursion): cells shrink.
    const auto row_at = [cell](Row slot) { return cell != nullptr ? cell[slot] & UINT32_MAX : slot; };
    const auto is_kept = [&](Row row) { return kept == nullptr || kept->contains(row); };
    const Slots all(0, count, slots_per_task);
    const auto bound = [&](const Slots& slots, Bounding box) {
      for (Row slot = slots.begin(); slot < slots.end(); ++slot) {
        if (is_kept(row_at(slot))) box.add(points[row_at(slot)]);
      }
      return box;
    };
    const Bounding box = tbb::parallel_reduce(all, Bounding{}, bound, [](Bounding a, const Bounding& b) {
      a.add(b);
      return a;
    });
    progress.check();

    const CubicGrid grid(box);
    Buffer<std::uint32_t> keys(count, "sorting points");
    tbb::parallel_for(all, [&, grid, source = points](const Slots& slots) {
      // In short runs, of which the middle loop vectorises.
      constexpr Row run_slots = 256;
      std::array<std::array<std::uint32_t, run_slots>, Points::axis_count> cells{};
      std::array<std::uint32_t, run_slots> codes;
      for (Row first = slots.begin(); first < slots.end(); first += run_slots) {
        const Row length = std::min(run_slots, slots.end() - first);
        for (Row i = 0; i < length; ++i) {
          const Row row = row_at(first + i);
          const bool is_placed = box.points == count || (Bounding::has_position(source[row]) && is_kept(row));
          const auto point = is_placed ? source[row] : box.min;
          keys[first + i] = is_placed ? 0 : UINT32_MAX;
          for (int axis = 0; axis < Points::axis_count && box.points > 0; ++axis) {
            cells[axis][i] = grid.cell_along(axis, point[axis]);
          }
        }
        codes.fill(0);
        for (int axis = 0; axis < Points::axis_count; ++axis) {
          for (Row i = 0; i < run_slots; ++i) {
            codes[i] |= spread_bits<Points::axis_count>(cells[axis][i]) << axis;
          }
        }
        for (Row i = 0; i < length; ++i) {
          keys[first + i] |= hilbert(codes[i]) << (32 - hilbert_bits);
        }
      }
    });
    progress.check();
    CurveOrder order{sorted_with_indices(keys.span()), box.points};
    for (Row slot = 0; cell != nullptr && slot < count; ++slot) {
      order.items[slot] += row_at(order.row_at(slot)) - order.row_at(slot);
    }
    if (grid.is_one_cell()) return order;

    const auto cells = crowded_cells(order.items.span().first(order.placed));
    tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t i) {
      std::ranges::copy(sort(cells[i].data(), cells[i].size()).items.span(), cells[i].begin());
    });
    return order;
  }
};

}  // namespace

CurveOrder sort_along_curve(const Positions& positions, const RowSet* kept, const ProgressRange& progress) {
  return with_type(positions, [&]<class Points>(const Points& points) {
    return CurveSorter<Points>{points, kept, progress}.sort(nullptr, points.count);
  });
}

}  // namespace nearglow
