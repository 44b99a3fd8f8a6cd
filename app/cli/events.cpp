#include "app/cli/events.h"

#include "app/cli/terminal.h"
#include "app/workspace/json.h"
#include "core/search.h"

namespace nearglow {
namespace {

void send(const Json& event) {
  print_json(event);
  flush_results();
}

}  // namespace

void EventStream::after_frame(Workspace& workspace) {
  const Viewer& viewer = workspace.viewer;
  const Cloud& cloud = viewer.cloud();
  if (!std::exchange(ready_, true)) {
    if (cloud.dataset() != nullptr) table_ = cloud.dataset()->table;
    const glm::ivec2 size_px = viewer.state.screen().size_px;
    send({{"event", "ready"},
          {"rows", cloud.rows()},
          {"backend", cloud.engine().backend() == Backend::cuda ? "cuda" : "cpu"},
          {"size_px", {size_px.x, size_px.y}}});
  }

  if (cloud.dataset() != nullptr && cloud.dataset()->table != table_.lock()) {
    table_ = cloud.dataset()->table;
    after_hiding();
    send({{"event", "open"}, {"source", cloud.dataset()->name}, {"rows", cloud.rows()}});
  }

  report_hover(viewer);
  report_answers(workspace);
  report_pins(workspace);
  inquiry_ = viewer.inquiry();

  for (const auto& saved = workspace.messages.saved; files_saved_ < saved.size(); ++files_saved_) {
    const auto& [path, rows] = saved[files_saved_];
    send({{"event", "saved"}, {"path", path}, {"rows", rows ? Json(*rows) : Json()}});
  }
}

void EventStream::report_pins(Workspace& workspace) {
  const Cloud& cloud = workspace.viewer.cloud();
  const std::vector<Row>& pins = workspace.viewer.inquiry().pins;
  for (const Row row : inquiry_.pins) {
    if (std::ranges::count(pins, row) == 0) send({{"event", "unpin"}, {"row", row}, {"pins", pins}});
  }
  for (std::size_t i = 0; i < pins.size(); ++i) {
    if (std::ranges::count(inquiry_.pins, pins[i]) > 0) continue;
    const Point position = cloud.points().position_of(pins[i]);
    Json neighbours = Json::array();
    for (const Neighbour& neighbour : workspace.questions.neighbours_of(pins[i])) {
      neighbours.push_back({{"row", neighbour.row}, {"distance", neighbour.distance}});
    }
    send({{"event", "pin"},
          {"row", pins[i]},
          {"position", to_json(position, cloud.dimensions())},
          {"fields", fields_of(cloud, pins[i], position)},
          {"neighbours", neighbours},
          {"distance",
           i > 0 ? Json(distance_between(position, cloud.points().position_of(pins[i - 1]))) : Json()},
          {"pins", pins}});
  }
}

void EventStream::report_answers(const Workspace& workspace) const {
  const Viewer& viewer = workspace.viewer;
  const RowState& now = viewer.inquiry();
  if (now.coloring != inquiry_.coloring) {
    send({{"event", "color"}, {"column", now.coloring ? Json(now.coloring->request.column) : Json()}});
  }
  if (now.kept.rows != inquiry_.kept.rows) {
    send({{"event", "filter"},
          {"where", now.where},
          {"count", now.kept.rows ? now.kept.count : viewer.cloud().rows()}});
  }
  if (const SharedRows& rows = now.selected.rows; rows != inquiry_.selected.rows) {
    constexpr Row most_listed = 1'000'000;
    const Json list = !rows                               ? Json::array()
                      : now.selected.count <= most_listed ? Json(rows->list(0, rows->rows()))
                                                          : Json();
    send({{"event", "select"}, {"count", now.selected.count}, {"rows", list}});
  }
  if (now.match && now.match != inquiry_.match) {
    send({{"event", "match"}, {"row", *now.match}, {"count", workspace.questions.matches().count}});
  }
}

void EventStream::report_hover(const Viewer& viewer) {
  const Cloud& cloud = viewer.cloud();
  const std::optional<Hover>& hover = viewer.hover();
  if (!hover) return after_hiding();
  if (std::exchange(hovered_, hover->row) == hover->row) return;
  Json event{
      {"event", "hover"}, {"row", hover->row}, {"position", to_json(hover->position, cloud.dimensions())}};
  if (hover->cursor) event["cursor"] = to_json(*hover->cursor, 2);
  event["position_px"] = {hover->position_px.x, hover->position_px.y};
  event["cursor_px"] = {hover->cursor_px.x, hover->cursor_px.y};
  send(event);
}

void EventStream::after_hiding() {
  if (std::exchange(hovered_, std::nullopt))
    send({{"event", "hover"}, {"row", nullptr}, {"cursor", nullptr}});
}

}  // namespace nearglow
