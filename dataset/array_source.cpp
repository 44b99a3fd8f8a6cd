#include "dataset/array_source.h"

#include "core/text.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

/// Without outliers.
Range sampled_range(PointSet& values) {
  std::vector<double> sample;
  for (const Point& point : values.points_at(scattered_rows(values.info().count, 2048))) {
    if (std::isfinite(point.x)) sample.push_back(point.x);
  }
  if (sample.empty()) return {0, 1};
  const Range fences = fences_of(sample);
  std::erase_if(sample, [&](double value) { return value < fences.low || value > fences.high; });
  const auto [low, high] = std::ranges::minmax(sample);
  return {low, high};
}

}  // namespace

ArraySource::ArraySource(Arrays arrays) : arrays_(std::move(arrays)) {
  info_ = {.name = printable(arrays_.name),
           .rows = arrays_.positions.count,
           .positions = arrays_.positions,
           .colors = arrays_.colors ? arrays_.colors->span() : std::span<const PackedColor>(),
           .motion = arrays_.is_live ? Motion::live : Motion::none};
  add_axis_columns(arrays_.positions.dimensions);
  if (arrays_.axis_names.size() == info_.columns.size()) info_.columns = arrays_.axis_names;
  if (const std::optional<AddedColumn>& column = arrays_.column) {
    info_.column_infos.resize(info_.columns.size());
    info_.column_infos.push_back(column->info);
    info_.columns.push_back(column->name);
    info_.extra_numbers = column->numbers;
  }
  info_.columns = distinct_names(std::move(info_.columns));
}

void ArraySource::update(PointSet& points, double /*seconds*/) const {
  if (info_.motion == Motion::live) static_cast<ArrayPoints&>(points).rebind(arrays_.positions);
}

ExtraColumn ArraySource::extra_column(PointSet& /*points*/, RowRange rows) const {
  if (!arrays_.values) return arrays_.column ? arrays_.column->cells : nullptr;
  const auto copy = std::make_shared<const PointArray>(arrays_.values->gather(rows));
  return [copy, start = rows.first](Row first, std::span<Cell> cells) {
    with_type(copy->positions(), [&](const auto& values) {
      for (Row row = 0; row < cells.size(); ++row) {
        cells[row] = values[first - start + row].x;
      }
    });
  };
}

std::shared_ptr<const Table> ArraySource::table_for(const std::string& name) const {
  if (!arrays_.column || arrays_.values || name != info_.columns.back()) return nullptr;
  return snapshot_table(info_, {}, arrays_.column->cells);
}

std::optional<Coloring> ArraySource::live_coloring(const ColorRequest& request) const {
  if (!arrays_.values || request.column != info_.columns.back() ||
      request.scale.value_or(ColorScale::linear) != ColorScale::linear)
    return std::nullopt;
  const Positions values = arrays_.values->positions();
  const Range range = request.range ? *request.range : sampled_range(*arrays_.values);
  const double per_unit = range.high > range.low ? 0.5 / (range.high / 2 - range.low / 2) : 0;
  return Coloring{.request = request,
                  .value_codes = {values.axes[0], values.stride_bytes, values.type, range.low, per_unit},
                  .column = info_.column_infos.back(),
                  .range = range};
}

}  // namespace nearglow
