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

void EventStream::after_frame(Workbench& workbench) {
  const Viewer& viewer = workbench.viewer;
  const Subject& subject = viewer.subject();
  if (!std::exchange(ready_, true)) {
    if (subject.dataset() != nullptr) table_ = subject.dataset()->table;
    const glm::ivec2 size_px = viewer.state.screen().size_px;
    send({{"event", "ready"},
          {"rows", subject.rows()},
          {"backend", subject.engine().backend() == Backend::cuda ? "cuda" : "cpu"},
          {"size_px", {size_px.x, size_px.y}}});
  }

  if (subject.dataset() != nullptr && subject.dataset()->table != table_.lock()) {
    table_ = subject.dataset()->table;
    after_hiding();
    send({{"event", "open"}, {"source", subject.dataset()->name}, {"rows", subject.rows()}});
  }

  report_hover(viewer);
  report_answers(workbench);
  report_pins(workbench);
  inquiry_ = viewer.inquiry();

  for (const auto& saved = workbench.news.saved; files_saved_ < saved.size(); ++files_saved_) {
    const auto& [path, rows] = saved[files_saved_];
    send({{"event", "saved"}, {"path", path}, {"rows", rows ? Json(*rows) : Json()}});
  }
}

void EventStream::report_pins(Workbench& workbench) {
  const Subject& subject = workbench.viewer.subject();
  const std::vector<Row>& pins = workbench.viewer.inquiry().pins;
  for (const Row row : inquiry_.pins) {
    if (std::ranges::count(pins, row) == 0) send({{"event", "unpin"}, {"row", row}, {"pins", pins}});
  }
  for (std::size_t i = 0; i < pins.size(); ++i) {
    if (std::ranges::count(inquiry_.pins, pins[i]) > 0) continue;
    const Point position = position_of(subject.points(), pins[i]);
    Json neighbours = Json::array();
    for (const Neighbour& neighbour : workbench.questions.neighbours_of(pins[i])) {
      neighbours.push_back({{"row", neighbour.row}, {"distance", neighbour.distance}});
    }
    send({{"event", "pin"},
          {"row", pins[i]},
          {"position", to_json(position, subject.dimensions())},
          {"fields", fields_of(subject, pins[i], position)},
          {"neighbours", neighbours},
          {"distance",
           i > 0 ? Json(distance_between(position, position_of(subject.points(), pins[i - 1]))) : Json()},
          {"pins", pins}});
  }
}

void EventStream::report_answers(const Workbench& workbench) const {
  const Viewer& viewer = workbench.viewer;
  const Inquiry& now = viewer.inquiry();
  if (now.coloring != inquiry_.coloring) {
    send({{"event", "color"}, {"column", now.coloring ? Json(now.coloring->request.column) : Json()}});
  }
  if (now.kept.rows != inquiry_.kept.rows) {
    send({{"event", "filter"},
          {"where", now.where},
          {"count", now.kept.rows ? now.kept.count : viewer.subject().rows()}});
  }
  if (const SharedRows& rows = now.selected.rows; rows != inquiry_.selected.rows) {
    constexpr Row most_listed = 1'000'000;
    const Json list = !rows                               ? Json::array()
                      : now.selected.count <= most_listed ? Json(rows->list(0, rows->rows()))
                                                          : Json();
    send({{"event", "select"}, {"count", now.selected.count}, {"rows", list}});
  }
  if (now.match && now.match != inquiry_.match) {
    send({{"event", "match"}, {"row", *now.match}, {"count", workbench.questions.matches().count}});
  }
}

void EventStream::report_hover(const Viewer& viewer) {
  const Subject& subject = viewer.subject();
  const std::optional<Hover>& hover = viewer.hover();
  if (!hover) return after_hiding();
  if (std::exchange(hovered_, hover->row) == hover->row) return;
  Json event{
      {"event", "hover"}, {"row", hover->row}, {"position", to_json(hover->position, subject.dimensions())}};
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
