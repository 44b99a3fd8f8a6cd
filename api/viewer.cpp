#include "api/viewer_handle.h"
#include "app/cli/terminal.h"

using namespace nearglow;

namespace {

nearglow_status with_viewer(nearglow_viewer* viewer, Use use, const std::function<void()>& call) {
  return guarded([&] { use_viewer(viewer, use, call); });
}

/// Copies the values and labels, so that the caller may free them. Rows that come later have no value.
AddedColumn copied_column(const char* name, std::span<const double> values,
                          std::span<const char* const> labels) {
  require(std::ranges::count(labels, nullptr) == 0, "a label must not be NULL");
  const auto is_label = [&](double value) {
    return std::isnan(value) ||
           (value >= 0 && value < static_cast<double>(labels.size()) && value == std::floor(value));
  };
  require(labels.empty() || std::ranges::all_of(values, is_label),
          "each value must be the number of a label, or NaN");
  const auto copy = std::make_shared<Buffer<double>>(values.size(), "the values");
  std::ranges::copy(values, copy->data());
  const auto texts = std::make_shared<std::vector<std::string>>(labels.begin(), labels.end());
  return {name, {}, [copy, texts](Row row, std::span<Cell> cells) {
            for (Cell& cell : cells) {
              const double value = row < copy->size() ? (*copy)[row++] : NAN;
              cell = std::isnan(value) ? Cell()
                     : texts->empty()  ? Cell(value)
                                       : Cell((*texts)[static_cast<std::size_t>(value)]);
            }
          }};
}

void take_next_points(nearglow_viewer& viewer, const nearglow_points* given) {
  CallerPoints& callers = viewer.points.value();
  CallerPoints::Content content = callers.content();
  if (given != nullptr) content.points.emplace(given);
  const auto color = viewer.next_color;
  if (!color) return callers.move_to(content.points.value());
  content.values = color->first;
  content.arrays.column.reset();
  callers.replace(std::move(content), color->second);
  viewer.next_color.reset();
}

}  // namespace

nearglow_status nearglow_viewer_open(const nearglow_points* points, int32_t motion, const char* title,
                                     nearglow_viewer** viewer) {
  return guarded([&] {
    require(viewer != nullptr, "viewer must not be NULL");
    require(motion == NEARGLOW_STILL || motion == NEARGLOW_LIVE,
            "motion must be NEARGLOW_STILL or NEARGLOW_LIVE");
    const CallerPoints::Content content{
        BorrowedPoints(points),
        {.name = title != nullptr ? title : "points", .is_live = motion == NEARGLOW_LIVE}};
    const Turn turn;
    *viewer = new_viewer(content.points->gpu, [&](nearglow_viewer& handle) {
      handle.open = std::make_unique<HostedViewer>(Options());
      handle.open->workspace().messages.log = tell_user;
      handle.points.emplace(*handle.open, content, "");
      handle.open->show_on(Surface::window);
    });
  });
}

void nearglow_viewer_close(nearglow_viewer* viewer) {
  if (viewer == nullptr) return;
  guarded([&] {
    const Turn turn;
    if (viewer->open) {
      viewer->last_selected = viewer->open->workspace().rows().selected;
      const BorrowedContext::Scope scope(viewer->context);
      viewer->points.reset();
      viewer->open.reset();
    }
    viewer->context.reset();
    if (viewer->owner == std::this_thread::get_id()) viewer->last_selected = {};
  });
}

nearglow_status nearglow_viewer_color(nearglow_viewer* viewer, const char* name, const double* values,
                                      const char* const* labels, uint64_t label_count) {
  return with_viewer(viewer, Use::changing, [&] {
    require(name != nullptr && values != nullptr, "name and values must not be NULL");
    require(labels != nullptr || label_count == 0, "labels must not be NULL unless label_count is 0");
    CallerPoints& callers = viewer->points.value();
    CallerPoints::Content content = callers.content();
    content.values.reset();
    content.arrays.column =
        copied_column(name, {values, content.points.value().positions.count}, {labels, label_count});
    callers.forget_color();
    callers.replace(std::move(content), ColorRequest{*name != '\0' ? name : "value"});
    viewer->next_color.reset();
    viewer->open->redraw();
  });
}

nearglow_status nearglow_viewer_live_color(nearglow_viewer* viewer, const char* name, const void* values,
                                           uint64_t stride, int32_t type, double low, double high) {
  return with_viewer(viewer, Use::changing, [&] {
    require(viewer->points.value().content().arrays.is_live, "only live points can have live colours");
    if (values == nullptr) return void(viewer->next_color.emplace());
    require(name != nullptr && *name != '\0', "name must not be NULL or empty");
    require(type == NEARGLOW_FLOAT32 || type == NEARGLOW_FLOAT64,
            "type must be NEARGLOW_FLOAT32 or NEARGLOW_FLOAT64");
    const NumberType stored = type == NEARGLOW_FLOAT32 ? NumberType::float32 : NumberType::float64;
    require(stride > 0 && stride % size_of(stored) == 0,
            "stride must be in bytes: a multiple of the type's size, above 0");
    require(std::isfinite(low) && std::isfinite(high) && low <= high,
            "low and high must be finite, and not fall");
    viewer->next_color.emplace(
        CallerPoints::LiveValues{name, values, stride, stored},
        ColorRequest{.column = name, .range = low < high ? std::optional(Range{low, high}) : std::nullopt});
  });
}

nearglow_status nearglow_viewer_update(nearglow_viewer* viewer, const nearglow_points* points,
                                       int32_t* is_open) {
  bool stays_open = false;
  const nearglow_status status = with_viewer(viewer, Use::changing, [&] {
    require(is_open != nullptr, "is_open must not be NULL");
    CallerPoints& callers = viewer->points.value();
    const bool is_live = callers.content().arrays.is_live;
    require(points == nullptr || is_live, "still points cannot be replaced");
    if (is_live) take_next_points(*viewer, points);
    stays_open = viewer->open->step(is_live ? 0 : 0.1);
    callers.after_reading();
  });
  if (status == NEARGLOW_OK && is_open != nullptr) *is_open = stays_open ? 1 : 0;
  return status;
}

nearglow_status nearglow_viewer_hovered(nearglow_viewer* viewer, uint64_t* row) {
  return guarded([&] {
    require(viewer == nullptr || row != nullptr, "row must not be NULL");
    std::optional<Hover> hover;
    use_viewer(viewer, Use::reading, [&] { hover = viewer->open->workspace().highlights.hover(); });
    *row = hover ? hover->row : NEARGLOW_NO_ROW;
  });
}

nearglow_status nearglow_viewer_paused(nearglow_viewer* viewer, int32_t* is_paused) {
  return guarded([&] {
    require(is_paused != nullptr, "is_paused must not be NULL");
    bool paused = false;
    use_viewer(viewer, Use::reading, [&] { paused = viewer->open->workspace().view.paused; });
    *is_paused = paused ? 1 : 0;
  });
}

nearglow_status nearglow_viewer_selected(nearglow_viewer* viewer, uint64_t* rows, uint64_t room,
                                         uint64_t* count) {
  return guarded([&] {
    require(viewer != nullptr, "viewer must not be NULL");
    require(count != nullptr && (rows != nullptr || room == 0),
            "count must not be NULL, and rows may be NULL only if room is 0");
    const Turn turn;
    const CountedRows& selected =
        viewer->open ? viewer->open->workspace().rows().selected : viewer->last_selected;
    if (selected.rows && room > 0)
      std::ranges::copy(selected.rows->list(0, selected.rows->rows(), room), rows);
    *count = selected.count;
  });
}

nearglow_status nearglow_viewer_select(nearglow_viewer* viewer, const uint64_t* rows, uint64_t count) {
  return with_viewer(viewer, Use::changing, [&] {
    require(rows != nullptr || count == 0, "rows may be NULL only if count is 0");
    viewer->points.value().before_reading();
    viewer->open->select({rows, count});
  });
}

nearglow_status nearglow_viewer_camera(nearglow_viewer* viewer, double* camera) {
  return guarded([&] {
    require(camera != nullptr, "camera must not be NULL");
    std::vector<double> numbers;
    use_viewer(viewer, Use::reading, [&] { numbers = viewer->open->camera(); });
    numbers.resize(6);
    std::ranges::copy(numbers, camera);
  });
}

nearglow_status nearglow_viewer_set_camera(nearglow_viewer* viewer, const double* camera) {
  return with_viewer(viewer, Use::changing, [&] {
    viewer->points.value().before_reading();
    const std::size_t dimensions = viewer->open->workspace().cloud().info().dimensions();
    viewer->open->set_camera({camera, camera != nullptr ? 2 * dimensions : 0});
  });
}

nearglow_status nearglow_viewer_screenshot(nearglow_viewer* viewer, const char* path) {
  bool was_open = false;
  const nearglow_status status = with_viewer(viewer, Use::changing, [&] {
    was_open = true;
    require(path != nullptr, "path must not be NULL");
    viewer->points.value().before_reading();
    viewer->open->save_picture(path);
  });
  return was_open || status != NEARGLOW_OK ? status : guarded([] { throw Error("the viewer is closed"); });
}
