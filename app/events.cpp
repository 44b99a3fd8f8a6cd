#include "app/events.h"

#include "app/json.h"
#include "app/terminal.h"

namespace nearglow {
namespace {

void send(const Json& event) {
  print_json(event);
  flush_results();
}

}  // namespace

void EventStream::after_frame(const Viewer& viewer) {
  const Subject& subject = viewer.subject();
  if (!std::exchange(ready_, true)) {
    if (subject.dataset() != nullptr) dataset_ = std::get<SharedDataset>(subject.source());
    const glm::ivec2 size_px = viewer.state.screen().size_px;
    send({{"event", "ready"},
          {"rows", subject.rows()},
          {"backend", subject.engine().backend() == Backend::cuda ? "cuda" : "cpu"},
          {"size_px", {size_px.x, size_px.y}}});
  }

  if (subject.dataset() != dataset_.lock().get() && subject.dataset() != nullptr) {
    dataset_ = std::get<SharedDataset>(subject.source());
    after_hiding();
    send({{"event", "open"}, {"source", subject.dataset()->name}, {"rows", subject.rows()}});
  }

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
