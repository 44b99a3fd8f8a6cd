#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "api/boundary.h"
#include "app/cli/terminal.h"
#include "app/ui/app.h"
#include "app/ui/window.h"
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

/// The window and all that it shows.
struct OpenViewer {
  OpenViewer(const BorrowedPoints& points, bool is_live, const char* title)
      : callers(points), arrays{title != nullptr ? title : "points", points.positions, is_live} {
    workspace.messages.log = tell_user;
    workspace.set_cloud(cloud_for(engines, callers, arrays));
  }

  SingleViewerGuard only;
  BorrowedPoints callers;
  ArraySource::Arrays arrays;
  Engines engines{std::nullopt};
  Window window{std::nullopt};
  Workspace workspace{engines};
  App app{window, workspace};
  bool is_open = true;
};

struct nearglow_viewer {  // NOLINT(readability-identifier-naming): the C interface names it.
  std::thread::id owner = std::this_thread::get_id();
  std::optional<BorrowedContext> context;
  /// Null once it is closed. The rest is never freed, since another thread may be about to use it.
  std::unique_ptr<OpenViewer> open;
  CountedRows last_selected;
};

namespace {

/// One thread at a time uses the viewer. The turnstile keeps a loop of updates from starving a waiting
/// thread.
std::unique_lock<std::mutex> take_turn() {
  static std::mutex turnstile;
  static std::mutex in_use;
  const std::scoped_lock waiting(turnstile);
  return std::unique_lock(in_use);
}

/// Leaves the window's OpenGL context current on no thread, so that any can close it.
struct ReleaseOpenGl {
  ReleaseOpenGl() = default;
  ReleaseOpenGl(const ReleaseOpenGl&) = delete;
  ReleaseOpenGl& operator=(const ReleaseOpenGl&) = delete;
  ~ReleaseOpenGl() { Window::release_context(); }
};

/// For any thread. `call` may only read the viewer's state.
template <class Call>
nearglow_status reading_viewer(nearglow_viewer* viewer, const Call& call) {
  return guarded([&] {
    require(viewer != nullptr, "viewer must not be NULL");
    const std::unique_lock turn = take_turn();
    call();
  });
}

/// For its owner. `call` is skipped if another thread has closed the viewer.
template <class Call>
nearglow_status using_viewer(nearglow_viewer* viewer, const Call& call) {
  return reading_viewer(viewer, [&] {
    require(viewer->owner == std::this_thread::get_id(),
            "a viewer must be used by the thread that opened it");
    if (!viewer->open) return;
    require(!viewer->context || viewer->context->is_alive(), "the points' CUDA context has been destroyed");
    const BorrowedContext::Scope scope(viewer->context);
    const ReleaseOpenGl afterwards;
    viewer->open->window.make_current();
    call(*viewer->open);
  });
}

void color_viewer(OpenViewer& viewer, const char* name, const double* values,
                  std::span<const char* const> labels) {
  ArraySource::Arrays arrays = viewer.arrays;
  arrays.column_name = name;
  arrays.column = column_of({values, arrays.positions.count}, labels);
  const auto source = std::make_shared<ArraySource>(arrays);

  Workspace& workspace = viewer.workspace;
  RowState rows = workspace.rows();
  Progress unwatched;
  rows.coloring =
      std::make_shared<const Coloring>(color_by(*snapshot_table(source->info(), {}, arrays.column),
                                                {source->info().columns.back()}, ProgressRange(unwatched)));
  rows.hidden.reset();
  workspace.cloud().engine().wait_for_stream(viewer.callers.stream);
  workspace.set_rows(std::move(rows));
  workspace.replace_source(source);
  viewer.arrays = std::move(arrays);
}

void replace_points(OpenViewer& viewer, const BorrowedPoints& now) {
  const auto kind_of = [](const BorrowedPoints& of) {
    return std::tuple(of.positions.count, of.positions.dimensions, of.positions.type,
                      of.gpu ? of.gpu->device : -1);
  };
  require(kind_of(now) == kind_of(viewer.callers),
          "the points must keep their count, dimensions, type and device");
  viewer.callers = now;
  viewer.arrays.positions = now.positions;
  viewer.workspace.replace_source(std::make_shared<ArraySource>(viewer.arrays));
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
    const std::unique_lock turn = take_turn();
    auto opened = std::make_unique<nearglow_viewer>();
    if (callers.gpu) opened->context.emplace(*callers.gpu);
    const BorrowedContext::Scope scope(opened->context);
    opened->open = std::make_unique<OpenViewer>(callers, motion == NEARGLOW_LIVE, title);
    Window::release_context();
    static auto& all_viewers = *new std::list<std::unique_ptr<nearglow_viewer>>;
    *viewer = all_viewers.emplace_back(std::move(opened)).get();
  });
}

void nearglow_viewer_close(nearglow_viewer* viewer) {
  if (viewer == nullptr) return;
  reading_viewer(viewer, [&] {
    if (viewer->open) {
      viewer->last_selected = viewer->open->workspace.rows().selected;
      const BorrowedContext::Scope scope(viewer->context);
      viewer->open->window.make_current();
      viewer->open.reset();
    }
    viewer->context.reset();
    if (viewer->owner == std::this_thread::get_id()) viewer->last_selected = {};
  });
}

nearglow_status nearglow_viewer_color(nearglow_viewer* viewer, const char* name, const double* values,
                                      const char* const* labels, uint64_t label_count) {
  return using_viewer(viewer, [&](OpenViewer& open) {
    require(name != nullptr && values != nullptr, "name and values must not be NULL");
    require(labels != nullptr || label_count == 0, "labels must not be NULL unless label_count is 0");
    color_viewer(open, name, values, {labels, label_count});
  });
}

nearglow_status nearglow_viewer_update(nearglow_viewer* viewer, const nearglow_points* points,
                                       int32_t* is_open) {
  bool stays_open = false;
  const nearglow_status status = using_viewer(viewer, [&](OpenViewer& open) {
    require(is_open != nullptr, "is_open must not be NULL");
    const bool is_live = open.arrays.is_live;
    require(points == nullptr || is_live, "still points cannot be replaced");
    if (points != nullptr) replace_points(open, BorrowedPoints(points));
    if (is_live) open.workspace.cloud().engine().wait_for_stream(open.callers.stream);
    stays_open = open.is_open = open.is_open && open.app.step(is_live ? 0 : 0.1);
  });
  if (status == NEARGLOW_OK && is_open != nullptr) *is_open = stays_open ? 1 : 0;
  return status;
}

nearglow_status nearglow_viewer_hovered(nearglow_viewer* viewer, uint64_t* row) {
  return reading_viewer(viewer, [&] {
    require(row != nullptr, "row must not be NULL");
    const std::optional<Hover> hover =
        viewer->open ? viewer->open->workspace.highlights.hover() : std::nullopt;
    *row = hover ? hover->row : NEARGLOW_NO_ROW;
  });
}

nearglow_status nearglow_viewer_selected(nearglow_viewer* viewer, uint64_t* rows, uint64_t room,
                                         uint64_t* count) {
  return reading_viewer(viewer, [&] {
    require(count != nullptr && (rows != nullptr || room == 0),
            "count must not be NULL, and rows may be NULL only if room is 0");
    const CountedRows& selected =
        viewer->open ? viewer->open->workspace.rows().selected : viewer->last_selected;
    if (selected.rows && room > 0)
      std::ranges::copy(selected.rows->list(0, selected.rows->rows(), room), rows);
    *count = selected.count;
  });
}
