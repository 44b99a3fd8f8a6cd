#include <atomic>
#include <thread>

#include "api/boundary.h"
#include "app/cli/terminal.h"
#include "app/ui/app.h"
#include "app/ui/window.h"
#include "cuda/cuda_engine.h"
#include "dataset/array_source.h"

using namespace nearglow;

/// Allows one viewer at a time, because GLFW and ImGui keep process-wide state.
class SingleViewerGuard {
 public:
  SingleViewerGuard() { require(!exists.exchange(true), "another viewer is open, and must be closed first"); }
  SingleViewerGuard(const SingleViewerGuard&) = delete;
  SingleViewerGuard& operator=(const SingleViewerGuard&) = delete;
  ~SingleViewerGuard() { exists = false; }

 private:
  static inline std::atomic<bool> exists = false;
};

namespace {

Cloud cloud_for(Engines& engines, const BorrowedPoints& callers, const ArraySource::Arrays& arrays) {
  const auto source = std::make_shared<ArraySource>(arrays);
  // Still points in host memory are worth copying to a GPU. All others are used in place.
  if (!callers.gpu && !arrays.is_live) return Cloud::on_best(engines, source, 0);
  Engine& engine = engines.get(callers.gpu ? Backend::cuda : Backend::cpu);
  engine.wait_for_stream(callers.stream);
  return {engine, source, 0};
}

/// Copies the values and labels, so that the caller may free them.
ExtraColumn column_of(std::span<const double> values, std::span<const char* const> labels) {
  require(std::ranges::count(labels, nullptr) == 0, "a label must not be NULL");
  const auto is_label = [&](double value) {
    return std::isnan(value) ||
           (value >= 0 && value < static_cast<double>(labels.size()) && value == std::floor(value));
  };
  require(labels.empty() || std::ranges::all_of(values, is_label),
          "each value must be the number of a label, or NaN");
  const auto copy = std::make_shared<Buffer<double>>(values.size(), "the values");
  std::ranges::copy(values, copy->data());
  return [copy, texts = std::make_shared<std::vector<std::string>>(labels.begin(), labels.end())](
             Row first, std::span<Cell> cells) {
    std::ranges::transform(copy->span().subspan(first, cells.size()), cells.begin(), [&](double value) {
      return std::isnan(value) ? Cell()
             : texts->empty()  ? Cell(value)
                               : Cell((*texts)[static_cast<std::size_t>(value)]);
    });
  };
}

}  // namespace

struct nearglow_viewer {  // NOLINT(readability-identifier-naming): the C interface names it.
  nearglow_viewer(const BorrowedPoints& points, bool is_live, const char* title)
      : callers(points), arrays{title != nullptr ? title : "points", points.positions, is_live} {
    workspace.messages.log = tell_user;
    workspace.set_cloud(cloud_for(engines, callers, arrays));
  }

  SingleViewerGuard only;
  std::thread::id owner = std::this_thread::get_id();
  BorrowedPoints callers;
  ArraySource::Arrays arrays;
  Engines engines{std::nullopt};
  Window window{std::nullopt};
  Workspace workspace{engines};
  App app{window, workspace};
  bool is_open = true;
};

namespace {

template <class Call>
nearglow_status with_viewer(nearglow_viewer* viewer, const Call& call) {
  return guarded([&] {
    require(viewer != nullptr, "viewer must not be NULL");
    require(viewer->owner == std::this_thread::get_id(),
            "a viewer must be used by the thread that opened it");
    const CurrentGpu current(viewer->callers.gpu);
    viewer->window.make_current();
    call(viewer->workspace);
  });
}

}  // namespace

nearglow_status nearglow_viewer_open(const nearglow_points* points, int32_t motion, const char* title,
                                     nearglow_viewer** viewer) {
  return guarded([&] {
    require(viewer != nullptr, "viewer must not be NULL");
    require(motion == NEARGLOW_STILL || motion == NEARGLOW_LIVE,
            "motion must be NEARGLOW_STILL or NEARGLOW_LIVE");
    const BorrowedPoints callers(points);
    require(callers.positions.count > 0, "a viewer needs at least one point");
    const CurrentGpu current(callers.gpu);
    *viewer = new nearglow_viewer(callers, motion == NEARGLOW_LIVE, title);
  });
}

void nearglow_viewer_close(nearglow_viewer* viewer) {
  if (viewer != nullptr) with_viewer(viewer, [&](Workspace&) { delete viewer; });
}

nearglow_status nearglow_viewer_color(nearglow_viewer* viewer, const char* name, const double* values,
                                      const char* const* labels, uint64_t label_count) {
  return with_viewer(viewer, [&](Workspace& workspace) {
    require(name != nullptr && values != nullptr, "name and values must not be NULL");
    require(labels != nullptr || label_count == 0, "labels must not be NULL unless label_count is 0");
    ArraySource::Arrays arrays = viewer->arrays;
    arrays.column_name = name;
    arrays.column = column_of({values, arrays.positions.count}, {labels, label_count});
    const auto source = std::make_shared<ArraySource>(arrays);

    RowState rows = workspace.rows();
    Progress unwatched;
    rows.coloring =
        std::make_shared<const Coloring>(color_by(*snapshot_table(source->info(), {}, arrays.column),
                                                  {source->info().columns.back()}, ProgressRange(unwatched)));
    rows.hidden.reset();
    workspace.cloud().engine().wait_for_stream(viewer->callers.stream);
    workspace.set_rows(std::move(rows));
    workspace.replace_source(source);
    viewer->arrays = std::move(arrays);
  });
}

nearglow_status nearglow_viewer_update(nearglow_viewer* viewer, const nearglow_points* points,
                                       int32_t* is_open) {
  return with_viewer(viewer, [&](Workspace& workspace) {
    require(is_open != nullptr, "is_open must not be NULL");
    const bool is_live = viewer->arrays.is_live;
    if (points != nullptr) {
      require(is_live, "still points cannot be replaced");
      const BorrowedPoints now(points);
      const auto kind_of = [](const BorrowedPoints& of) {
        return std::tuple(of.positions.count, of.positions.dimensions, of.positions.type, of.gpu);
      };
      require(kind_of(now) == kind_of(viewer->callers),
              "the points must keep their count, dimensions, type and device");
      viewer->callers = now;
      viewer->arrays.positions = now.positions;
      workspace.replace_source(std::make_shared<ArraySource>(viewer->arrays));
    }
    if (is_live) workspace.cloud().engine().wait_for_stream(viewer->callers.stream);
    viewer->is_open = viewer->is_open && viewer->app.step(is_live ? 0 : 0.1);
    *is_open = viewer->is_open ? 1 : 0;
  });
}

nearglow_status nearglow_viewer_hovered(nearglow_viewer* viewer, uint64_t* row) {
  return with_viewer(viewer, [&](const Workspace& workspace) {
    require(row != nullptr, "row must not be NULL");
    *row = workspace.highlights.hover() ? workspace.highlights.hover()->row : NEARGLOW_NO_ROW;
  });
}

nearglow_status nearglow_viewer_selected(nearglow_viewer* viewer, uint64_t* rows, uint64_t room,
                                         uint64_t* count) {
  return with_viewer(viewer, [&](const Workspace& workspace) {
    require(count != nullptr && (rows != nullptr || room == 0),
            "count must not be NULL, and rows may be NULL only if room is 0");
    const CountedRows& selected = workspace.rows().selected;
    if (selected.rows && room > 0)
      std::ranges::copy(selected.rows->list(0, selected.rows->rows(), room), rows);
    *count = selected.count;
  });
}
