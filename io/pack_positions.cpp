#include "io/pack_positions.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "io/stored_column.h"
#include "io/take_positions.h"
#include "packed/packer.h"

namespace nearglow {
namespace {

/// The fewest decimals that write every point of the sample exactly, as text files have them.
std::optional<Lattice> decimal_lattice(std::span<const Point> sample) {
  constexpr double finest = 1e12;
  Lattice lattice;
  for (const Point& point : sample) {
    for (int axis = 0; axis < 3; ++axis) {
      double& power = lattice.at(axis).divisor;
      while (power <= finest && std::rint(point[axis] * power) / power != point[axis])
        power *= 10;
      if (power > finest) return std::nullopt;
    }
  }
  return lattice;
}

/// The lattice on which the file of this row stores its positions, if it has one.
std::optional<Lattice> stored_lattice(const Table& table, std::span<const std::size_t> axes, Row row) {
  Lattice lattice;
  for (int axis = 0; axis < std::ssize(axes); ++axis) {
    const std::optional<Scaling> scaling = scaling_of(table, axes[axis], row);
    if (!scaling || !(scaling->scale > 0)) return std::nullopt;
    // Whole numbers add up exactly, so files whose offsets differ by whole steps share a lattice.
    const double offset =
        scaling->decimals ? std::fmod(scaling->offset, scaling->scale) + 0.0 : scaling->offset;
    lattice.at(axis) = {scaling->scale, offset, scaling->divisor};
  }
  return lattice;
}

Lattices lattices_of(const Table& table, std::span<const std::size_t> axes, std::span<const Row> starts,
                     std::span<const Point> sample) {
  Lattices lattices;
  const auto number_of = [&](const std::optional<Lattice>& lattice) {
    if (!lattice) return TileHeader::no_lattice;
    const auto number = std::ranges::find(lattices.all, *lattice) - lattices.all.begin();
    if (number == std::ssize(lattices.all) && number < TileHeader::no_lattice)
      lattices.all.push_back(*lattice);
    return static_cast<std::uint16_t>(number);
  };
  lattices.common = number_of(decimal_lattice(sample));
  std::optional<Lattice> last;
  for (const Row start : starts.first(starts.size() - 1)) {
    const std::optional<Lattice> lattice = stored_lattice(table, axes, start);
    if (lattice != std::exchange(last, lattice)) lattices.runs.push_back({start, number_of(lattice)});
  }
  return lattices;
}

/// Gives the packer every row, and returns the first that has no position.
std::optional<Row> scan_into(Packer& packer, RowScan& scan, const ProgressRange& progress) {
  const std::size_t dimensions = scan.axes().size();
  std::optional<Row> first_missing;
  std::mutex merging;
  scan.run(progress, [&](RowRange rows, const RowScan::Offer& offer) {
    Buffer<double> coordinates(rows.count * dimensions, "a batch of points");
    Buffer<PackedColor> colors(scan.colors().has_colors() ? rows.count : 0, "a batch of colours");
    const std::span numbers = coordinates.span();
    read_coordinates(scan.table(), scan.axes(), rows.first, numbers);
    scan.colors().read(rows.first, colors.span());
    offer(
        Positions::interleaved(numbers.data(), rows.count, static_cast<int>(dimensions), NumberType::float64),
        colors.span());
    if (packer.add(rows.first, numbers, colors.span()) == rows.count) return;
    const auto gap = std::ranges::find_if(numbers, [](double number) { return !std::isfinite(number); });
    const Row row = rows.first + (gap - numbers.begin()) / dimensions;
    const std::scoped_lock lock(merging);
    first_missing = std::min(row, first_missing.value_or(row));
  });
  return first_missing;
}

/// The annex of a set is the first row with no position, or else the number of rows, and the colours'
/// columns.
PackedPositions with_annex(const std::shared_ptr<PackedSet>& set) {
  std::istringstream annex(set->index().annex);
  Row row = 0;
  annex >> row;
  return {set,
          row < set->index().rows ? std::optional(row) : std::nullopt,
          {std::istream_iterator<std::size_t>(annex), {}}};
}

}  // namespace

PackedPositions pack_positions(RowScan& scan, const std::string& identity, const PackingLimits& limits,
                               const ProgressRange& progress) {
  const Table& table = scan.table();
  const std::span<const std::size_t> axes = scan.axes();
  ColorReader& colors = scan.colors();
  const std::string key = identity.empty()
                              ? ""
                              : fmt::format("{}\nrows {}\naxes {}\ncolours {}", identity, table.rows(),
                                            fmt::join(axes, " "), fmt::join(colors.columns(), " "));
  if (const auto cached = PackedSet::from_cache(key, limits); !on_any_rank(scan.rank(), !cached))
    return with_annex(cached);

  const std::vector<Point>& sample = scan.sample(progress);
  while (true) {
    Packer packer({table.rows(), static_cast<int>(axes.size()), sample,
                   lattices_of(table, axes, scan.unit_starts(), sample), key, limits});
    const std::optional<Row> missing = scan_into(packer, scan, progress.part(0, 0.6));
    if (!colors.settle(progress.part(0.6, 0.6))) continue;
    if (on_any_rank(scan.rank(), !packer.is_narrow())) packer.widen();
    const std::string annex =
        fmt::format("{} {}", missing.value_or(table.rows()), fmt::join(colors.columns(), " "));
    return with_annex(packer.finish(colors.has_colors(), annex, progress.part(0.6, 1)));
  }
}

}  // namespace nearglow
