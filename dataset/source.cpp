#include "dataset/source.h"

#include "packed/packed_set.h"

namespace nearglow {

std::vector<std::string> SourceInfo::axis_names() const {
  std::vector<std::string> names(records.axes.size());
  std::ranges::transform(records.axes, names.begin(), [&](std::size_t column) { return columns[column]; });
  return names;
}

bool SourceInfo::has_colors() const {
  return packed ? packed->index().has_colors : !colors.empty();
}

NumberType SourceInfo::type() const {
  return packed ? packed->index().type : positions ? positions->type : NumberType::float32;
}

std::vector<PackedColor> SourceInfo::colors_of(std::span<const Row> some) const {
  if (!has_colors()) return {};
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
