#include "api/caller_points.h"

namespace nearglow {
namespace {

int device_of(const CallerPoints::Content& content) {
  return content.points && content.points->gpu ? content.points->gpu->device : -1;
}

int dimensions_of(const CallerPoints::Content& content) {
  return content.table ? content.table->info().dimensions() : content.points.value().positions.dimensions;
}

/// The values as the x and y of points, so that an engine can gather them. It checks them as it would points.
BorrowedPoints as_points(const CallerPoints::LiveValues& values, const BorrowedPoints& points) {
  const nearglow_points described{values.data,
                                  values.data,
                                  nullptr,
                                  points.positions.count,
                                  values.stride_bytes,
                                  values.type == NumberType::float32 ? NEARGLOW_FLOAT32 : NEARGLOW_FLOAT64,
                                  points.gpu ? NEARGLOW_DEVICE : NEARGLOW_HOST,
                                  nullptr};
  try {
    return BorrowedPoints(&described);
  } catch (const UsageError&) {
    throw UsageError(
        "the colour values must lie in the same kind of memory as the points, aligned for their type");
  }
}

}  // namespace

CallerPoints::CallerPoints(HostedViewer& viewer, Content content, const std::string& color)
    : viewer_(viewer), content_(std::move(content)) {
  Workspace& workspace = viewer.workspace();
  Engines& engines = workspace.engines;
  require(content_.table || content_.points.value().positions.count > 0, "a viewer needs at least one point");
  // Still points in host memory are worth copying to a GPU. All others are used in place.
  const bool is_on_gpu = device_of(content_) >= 0;
  const bool is_in_place = is_on_gpu || (content_.points && content_.arrays.is_live);
  Engine& engine = engines.get(is_on_gpu ? Backend::cuda : Backend::cpu);
  if (is_on_gpu) engine.wait_for_stream(content_.points->stream);
  const SharedSource source = source_of(content_, engine);
  Cloud cloud = is_in_place ? Cloud(engine, source, 0) : Cloud::on_best(engines, source, 0);

  RowSpec spec = viewer.options().view.rows;
  spec.color.column = color;
  last_color_ = spec.color;
  RowState rows = resolve(spec, cloud, workspace.messages.log);
  workspace.set_cloud(std::move(cloud), std::move(rows));
  workspace.ui.is_driven = content_.arrays.is_live;
}

SharedSource CallerPoints::source_of(const Content& content, Engine& engine) const {
  if (content.table) return content.table;
  ArraySource::Arrays arrays = content.arrays;
  const BorrowedPoints& points = content.points.value();
  arrays.positions = points.positions;
  if (arrays.colors && arrays.colors->size() != points.positions.count) arrays.colors.reset();
  if (const std::optional<LiveValues>& values = content.values) {
    const BorrowedPoints lying = as_points(*values, points);
    require(points.positions.count == 0 || lying.gpu == points.gpu,
            "the colour values must lie on the same GPU as the points");
    using enum ColumnInfo::Storage;
    arrays.column = {values->name,
                     {.storage = values->type == NumberType::float32 ? float32 : float64, .has_nulls = true}};
    arrays.values = engine.load(lying.positions);
  }
  return std::make_shared<ArraySource>(std::move(arrays));
}

void CallerPoints::replace(Content content, const std::optional<ColorRequest>& color) {
  Workspace& workspace = viewer_.workspace();
  // No points lie anywhere, and their pointers may be null.
  if (content.points && content_.points && content.points->positions.count == 0) {
    content.points = content_.points;
    content.points->positions.count = 0;
  }
  require(dimensions_of(content) == workspace.cloud().info().dimensions() &&
              device_of(content) == device_of(content_) && content.arrays.is_live == content_.arrays.is_live,
          "the points must keep their dimensions and their device");
  Engine& engine = workspace.cloud().engine();
  if (device_of(content) >= 0) engine.wait_for_stream(content.points->stream);
  const SharedSource source = source_of(content, engine);

  std::optional<ColorRequest> changed = color != last_color_ ? color : std::nullopt;
  // An axis may have taken the column's name.
  if (changed && !changed->column.empty() && !content.table && (content.values || content.arrays.column))
    changed->column = source->info().columns.back();
  const auto record = [&] {
    if (workspace.cloud().source() != source) return;
    content_ = std::move(content);
    if (color) last_color_ = color;
    is_replaced_ = true;
  };
  try {
    workspace.continue_with(source, changed);
  } catch (const std::exception&) {
    record();
    throw;
  }
  record();
  if (!content_.arrays.is_live) workspace.follow_points();
}

void CallerPoints::move_to(const BorrowedPoints& points) {
  const auto kind_of = [](const BorrowedPoints& of) {
    return std::tuple(of.positions.count, of.positions.dimensions, of.positions.type,
                      of.gpu ? of.gpu->device : -1);
  };
  Content next = content_;
  next.points = points;
  if (content_.values || kind_of(points) != kind_of(content_.points.value())) return replace(std::move(next));
  Workspace& workspace = viewer_.workspace();
  workspace.cloud().engine().wait_for_stream(points.stream);
  workspace.replace_source(source_of(next, workspace.cloud().engine()));
  content_ = std::move(next);
}

void CallerPoints::before_reading() {
  if (!content_.arrays.is_live) return;
  viewer_.workspace().cloud().engine().wait_for_stream(content_.points.value().stream);
}

void CallerPoints::after_reading() {
  // The next points would cancel them, perhaps at every step.
  if (is_replaced_) viewer_.finish_row_jobs();
}

}  // namespace nearglow
