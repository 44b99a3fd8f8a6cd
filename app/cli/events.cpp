#include "app/cli/events.h"

#include <utility>

#include "app/cli/terminal.h"
#include "app/workspace/json.h"
#include "app/workspace/load_preview.h"
#include "core/search.h"

namespace nearglow {
namespace {

void send(const Json& event) {
  print_line(ascii_json(event));
  flush_results();
}

Json hover_event(const char* name, const std::optional<Hover>& hover, int dimensions) {
  if (!hover) return {{"event", name}, {"row", nullptr}, {"cursor", nullptr}};
  Json event{{"event", name}, {"row", hover->row}, {"position", to_json(hover->position, dimensions)}};
  if (hover->cursor) event["cursor"] = to_json(*hover->cursor, 2);
  event["position_px"] = {hover->position_px.x, hover->position_px.y};
  event["cursor_px"] = {hover->cursor_px.x, hover->cursor_px.y};
  return event;
}

}  // namespace

void EventStream::report_preview(Workspace& workspace) {
  const Workspace& shown = workspace.shown();
  const SourceInfo& sample = shown.cloud().info();
  if (shown.cloud_number() != std::exchange(previewed_cloud_, shown.cloud_number())) {
    const std::optional<Row> rows = workspace.preview->rows();
    send({{"event", "preview"},
          {"source", workspace.preview->path()},
          {"points", sample.rows},
          {"rows", rows ? Json(*rows) : Json()}});
  }
  std::optional<Hover> hover = shown.highlights.hover();
  if (hover) hover->row = sample.number_of(hover->row);
  const std::optional<Row> row = hover ? std::optional(hover->row) : std::nullopt;
  if (row != std::exchange(preview_hovered_, row))
    send(hover_event("preview_hover", hover, sample.dimensions()));
}

void EventStream::report(Workspace& workspace, const std::vector<Control>& controls) {
  if (&workspace.shown() != &workspace) report_preview(workspace);
  if (!workspace.has_cloud() || workspace.stats.frames.empty()) return;
  const Cloud& cloud = workspace.cloud();
  std::shared_ptr<const void> file = cloud.source()->info().records.table;
  if (workspace.timeline() != nullptr) file = workspace.timeline()->shown().info().trajectory;
  if (!std::exchange(ready_, true)) {
    file_ = file;
    const glm::ivec2 size_px = workspace.view.viewport().size_px;
    send({{"event", "ready"},
          {"rows", cloud.info().rows},
          {"backend", cloud.engine().backend() == Backend::cuda ? "cuda" : "cpu"},
          {"size_px", {size_px.x, size_px.y}}});
  }

  if (file && file != std::exchange(file_, file).lock()) {
    report_hover(std::nullopt, 0);
    send({{"event", "open"}, {"source", cloud.info().path}, {"rows", cloud.info().rows}});
    frame_.reset();
  }
  if (workspace.timeline() != nullptr) report_frame(workspace);

  if (std::getenv("NEARGLOW_REPORT_CONTROLS") != nullptr) report_controls(controls);
  if (!workspace.highlights.is_waiting())
    report_hover(workspace.highlights.hover(), cloud.info().dimensions());
  report_rows(workspace);
  workspace.messages.attempt([&] { report_pins(workspace); });
  rows_ = workspace.rows();

  for (const auto& saved = workspace.messages.saved; files_saved_ < saved.size(); ++files_saved_) {
    const auto& [path, rows, is_session] = saved[files_saved_];
    if (is_session) send({{"event", "session"}, {"path", path}});
    if (!is_session) send({{"event", "saved"}, {"path", path}, {"rows", rows ? Json(*rows) : Json()}});
  }
}

void EventStream::report_frame(const Workspace& workspace) {
  const FrameInfo& frame = workspace.timeline()->shown().info();
  if (frame_ == frame.number) return;
  // What has only been carried over to the new rows is no news, but the hovered row is.
  if (std::exchange(frame_, frame.number)) rows_ = workspace.rows_on_arrival();
  if (hovered_) hovered_ = UINT64_MAX;
  const Trajectory::Count count = workspace.timeline()->count();
  send({{"event", "frame"},
        {"frame", frame.number},
        {"frames", count.is_final ? Json(count.frames) : Json()},
        {"rows", workspace.cloud().info().rows},
        {"pins", rows_.pins}});
}

void EventStream::report_pins(Workspace& workspace) const {
  const Cloud& cloud = workspace.cloud();
  const std::vector<Row>& pins = workspace.rows().pins;
  for (const Row row : rows_.pins) {
    if (std::ranges::count(pins, row) == 0) send({{"event", "unpin"}, {"row", row}, {"pins", pins}});
  }
  for (std::size_t i = 0; i < pins.size(); ++i) {
    if (std::ranges::count(rows_.pins, pins[i]) > 0) continue;
    const Point position = cloud.points().position_of(pins[i]);
    Json neighbours = Json::array();
    for (const Neighbour& neighbour : workspace.neighbours_of(pins[i])) {
      neighbours.push_back({{"row", neighbour.row}, {"distance", neighbour.distance}});
    }
    Json run;
    Json slope;
    if (const auto incline =
            workspace.view.incline(cloud.points().position_of(pins[i > 0 ? i - 1 : i]), position);
        incline && i > 0) {
      run = incline->run;
      slope = incline->degrees();
    }
    Json fields;
    workspace.messages.attempt(
        [&] { fields = fields_of(cloud, pins[i], position, record_columns(cloud, workspace.rows())); });
    send({{"event", "pin"},
          {"row", pins[i]},
          {"position", to_json(position, cloud.info().dimensions())},
          {"fields", fields},
          {"neighbours", neighbours},
          {"distance",
           i > 0 ? Json(distance_between(position, cloud.points().position_of(pins[i - 1]))) : Json()},
          {"horizontal_distance", run},
          {"slope_degrees", slope},
          {"pins", pins}});
  }
}

void EventStream::report_rows(const Workspace& workspace) const {
  const RowState& now = workspace.rows();
  if (now.coloring != rows_.coloring) {
    send({{"event", "color"}, {"column", now.coloring ? Json(now.coloring->request.column) : Json()}});
  }
  if (now.kept.rows != rows_.kept.rows) {
    send({{"event", "filter"},
          {"where", now.where},
          {"count", now.kept.rows ? now.kept.count : workspace.cloud().info().rows}});
  }
  if (const SharedRows& rows = now.selected.rows; rows != rows_.selected.rows) {
    constexpr Row most_listed = 1'000'000;
    const Json list = !rows                               ? Json::array()
                      : now.selected.count <= most_listed ? Json(rows->list(0, rows->rows()))
                                                          : Json();
    send({{"event", "select"}, {"count", now.selected.count}, {"rows", list}});
  }
  if (const SharedAnnotations annotations = now.selection.annotations();
      edition_of(annotations) != edition_of(rows_.selection.annotations())) {
    Json counts = Json::object();
    for (const Annotation& annotation : annotations ? annotations->list() : std::vector<Annotation>()) {
      counts[annotation.name] = annotation.count;
    }
    send({{"event", "annotate"}, {"counts", counts}});
  }
  if (const std::optional<Section>& cut = now.section; cut != rows_.section) {
    send({{"event", "section"},
          {"section", cut ? Json{cut->from.x, cut->from.y, cut->to.x, cut->to.y, cut->width} : Json()}});
  }
  if (now.search.match && now.search.match != rows_.search.match) {
    send({{"event", "match"}, {"row", *now.search.match}, {"count", now.search.count}});
  }
}

void EventStream::report_hover(const std::optional<Hover>& hover, int dimensions) {
  const std::optional<Row> row = hover ? std::optional(hover->row) : std::nullopt;
  if (row != std::exchange(hovered_, row)) send(hover_event("hover", hover, dimensions));
}

void EventStream::report_controls(const std::vector<Control>& controls) {
  if (controls == std::exchange(controls_, controls)) return;
  Json list = Json::array();
  for (const auto& [label, centre_px] : controls) {
    list.push_back({{"label", label}, {"centre_px", {centre_px.x, centre_px.y}}});
  }
  send({{"event", "controls"}, {"controls", list}});
}

}  // namespace nearglow
