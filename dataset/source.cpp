#include "dataset/source.h"

#include "core/rank_calls.h"
#include "packed/packed_set.h"

namespace nearglow {
namespace {

std::vector<PackedColor> colors_in_shard(Rank& rank, Shard<const Source> source,
                                         const std::vector<Row>& rows) {
  return source->info().colors_of(rows_in_share(rows, rank.rows));
}

}  // namespace

std::vector<std::string> SourceInfo::axis_names() const {
  std::vector<std::string> names(records.axes.size());
  std::ranges::transform(records.axes, names.begin(), [&](std::size_t column) { return columns[column]; });
  return names;
}

const SourceInfo& SourceInfo::first_share() const {
  return shards ? shards.first().info() : *this;
}

bool SourceInfo::has_colors() const {
  const SourceInfo& own = first_share();
  return own.packed ? own.packed->index().has_colors : !own.colors.empty();
}

NumberType SourceInfo::type() const {
  const SourceInfo& own = first_share();
  return own.packed ? own.packed->index().type : own.positions ? own.positions->type : NumberType::float32;
}

std::vector<PackedColor> SourceInfo::colors_of(std::span<const Row> some) const {
  if (!has_colors()) return {};
  if (const SharedShares& shares = shards.shares())
    return in_order_of(some, *shares,
                       call_ranks<colors_in_shard>(*shares, shards, std::vector(some.begin(), some.end())));
  if (packed) return packed->colors_of(some);
  std::vector<PackedColor> found(some.size());
  std::ranges::transform(some, found.begin(), [&](Row row) { return colors[row]; });
  return found;
}

std::unique_ptr<PointSet> Source::load(Engine& engine, double /*seconds*/) const {
  if (info_.packed) return engine.load(info_.packed);
  return engine.load(info_.positions.value(), info_.colors);
}

Extent Source::extent(PointSet& points) const {
  if (info_.bounds) return measure_extent(points, *info_.bounds);
  return measure_extent(
      points, info_.is_on_device() ? Bounds{.points = info_.rows} : bounds_of(info_.positions.value()));
}

void Source::add_axis_columns(int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    info_.columns.emplace_back(1, "xyz"[axis]);
    info_.records.axes.push_back(axis);
  }
}

}  // namespace nearglow
