#include "dataset/preview.h"

#include <numeric>

#include "core/hash.h"

namespace nearglow {
namespace {

class SampleSource final : public Source {
 public:
  SampleSource(SourceInfo info, std::shared_ptr<const void> owner) : owner_(std::move(owner)) {
    info_ = std::move(info);
  }

 private:
  std::shared_ptr<const void> owner_;
};

}  // namespace

void PointSample::Layout::add_axes(const Table& table, std::span<const std::size_t> columns) {
  for (const std::size_t column : columns) {
    axis_names.push_back(table.names()[column]);
    axis_infos.push_back(table.info(column));
  }
}

PointSample::PointSample(Layout layout, Row capacity)
    : layout_(std::move(layout)),
      rows_(capacity, "a preview"),
      points_(capacity, "a preview"),
      colors_(layout_.has_colors ? capacity : 0, "a preview") {}

Row PointSample::size() const {
  const std::scoped_lock lock(adding_);
  return size_;
}

void PointSample::add(Row first, const Positions& positions, std::span<const PackedColor> colors,
                      double one_in) {
  if (colors.empty() && layout_.has_colors) return;
  const std::scoped_lock lock(adding_);
  // Random steps, since even ones could fall in with a scanner's lines.
  const auto chance = [&](double at) { return hash_of_row(first + static_cast<Row>(at)) * 0x1p-32; };
  for (double at = (one_in - 1) * chance(0); at < static_cast<double>(positions.count) && size_ < capacity();
       at += 1 + 2 * (one_in - 1) * chance(at + 1)) {
    const auto index = static_cast<Row>(at);
    const Point point = point_at(positions, index);
    if (!is_finite(point)) continue;
    bounds_.add(point);
    if (layout_.has_colors) colors_[size_] = colors[index];
    points_[size_] = point;
    rows_[size_++] = first + index;
  }
}

SharedSource PointSample::source_of(const std::shared_ptr<const PointSample>& sample) {
  const std::scoped_lock lock(sample->adding_);
  const Layout& layout = sample->layout_;
  const Row size = sample->size_;
  Positions positions = Positions::interleaved(
      sample->points_.data(), size, static_cast<int>(layout.axis_names.size()), NumberType::float64);
  positions.stride_bytes = sizeof(Point);
  SourceInfo info{.format = layout.format,
                  .rows = size,
                  .columns = layout.axis_names,
                  .records = {.axes = std::vector<std::size_t>(layout.axis_names.size())},
                  .positions = positions,
                  .bounds = sample->bounds_,
                  .colors = sample->colors_.span().first(layout.has_colors ? size : 0),
                  .sampled_rows = sample->rows_.span().first(size)};
  info.column_infos = layout.axis_infos;
  std::iota(info.records.axes.begin(), info.records.axes.end(), 0);
  return std::make_shared<SampleSource>(std::move(info), sample);
}

}  // namespace nearglow
