#include "app/hosted/requests.h"

#include "app/remote/page.h"

namespace nearglow {
namespace {

struct Reply {
  nlohmann::json header = nlohmann::json::object();
  std::string payload;

  template <class Item>
  void append(const std::vector<Item>& items) {
    payload.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
  }
};

Reply greeting(const HostedViewer& viewer) {
  if (viewer.surface() == Surface::notebook) return {{{"module", widget_module()}}};
  if (viewer.server() == nullptr) return {};
  return {{{"url", viewer.server()->url()}, {"advice", viewer.server()->advice()}}};
}

/// `messages` are those of a notebook's view, with null where a new view takes over.
Reply step_in_notebook(HostedViewer& viewer, const nlohmann::json& messages) {
  RemoteDisplay& display = *viewer.remote_display();
  for (const nlohmann::json& message : messages) {
    if (message.is_null()) {
      viewer.packets.clear();
      display.connect([&viewer](std::string packet) { viewer.packets.push_back(std::move(packet)); });
    } else {
      viewer.workspace().messages.attempt([&] { display.receive(message.get<std::string>()); });
    }
  }
  viewer.step(/*longest_sleep_seconds=*/1e-9);
  Reply reply{{{"seconds", viewer.seconds_to_next_step()}, {"packets", nlohmann::json::array()}}};
  for (const std::string& packet : std::exchange(viewer.packets, {})) {
    reply.header["packets"].push_back(packet.size());
    reply.payload += packet;
  }
  return reply;
}

Reply state_of(HostedViewer& viewer) {
  const Workspace& workspace = viewer.workspace();
  const std::optional<Hover>& hover = workspace.highlights.hover();
  return {{{"hovered", hover ? nlohmann::json(hover->row) : nlohmann::json()},
           {"paused", workspace.view.paused},
           {"camera", viewer.camera()},
           {"axes", workspace.cloud().info().records.axes},
           {"rows", workspace.cloud().info().rows}}};
}

Reply selection_of(const Workspace& workspace) {
  Reply reply;
  if (const SharedRows& rows = workspace.rows().selected.rows) reply.append(rows->list(0, rows->rows()));
  return reply;
}

/// Annotations go either way as pairs of a name and a count, and then all their rows.
Reply annotations_of(const Workspace& workspace) {
  Reply reply{{{"names", nlohmann::json::array()}}};
  if (!workspace.cloud().annotations()) return reply;
  for (const Annotation& annotation : workspace.cloud().annotations()->list()) {
    reply.header["names"].push_back(nlohmann::json::array({annotation.name, annotation.count}));
    reply.append(annotation.rows->list(0, annotation.rows->rows()));
  }
  return reply;
}

void set_annotations(HostedViewer& viewer, const Request& request, std::span<const Row> rows) {
  Workspace& workspace = viewer.workspace();
  const SharedAnnotations& before = workspace.cloud().annotations();
  Annotations annotations = before && request.at("adds").get<bool>() ? *before : Annotations();
  for (const nlohmann::json& pair : request.at("names")) {
    const std::size_t count = std::min(pair.at(1).get<std::size_t>(), rows.size());
    annotations.assign(viewer.row_set(rows.first(count)), pair.at(0));
    rows = rows.subspan(count);
  }
  RowState next = workspace.rows();
  next.selection.replace_annotations(std::move(annotations));
  workspace.set_rows(std::move(next));
}

Reply picture_of(HostedViewer& viewer, const Request& request) {
  const Image image = request.contains("path") ? viewer.save_picture(request["path"]) : viewer.picture();
  Reply reply{{{"width", image.size.x}, {"height", image.size.y}}};
  reply.append(image.pixels);
  return reply;
}

Reply reply_to(HostedViewer& viewer, const Request& request, std::span<const Row> rows) {
  const std::string what = request.at("do");
  if (what == "open") return greeting(viewer);
  if (what == "step") return {{{"is_open", viewer.step(request.at("seconds"))}}};
  if (what == "step in notebook") return step_in_notebook(viewer, request.at("messages"));
  if (what == "state") return state_of(viewer);
  if (what == "selected") return selection_of(viewer.workspace());
  if (what == "annotations") return annotations_of(viewer.workspace());
  if (what == "picture") return picture_of(viewer, request);

  if (what == "select") {
    viewer.select(rows);
  } else if (what == "annotate") {
    set_annotations(viewer, request, rows);
  } else if (what == "look") {
    viewer.set_camera(request.at("camera").get<std::vector<double>>());
  } else if (what == "pause") {
    viewer.workspace().view.paused = request.at("paused");
  } else if (what != "redraw") {
    throw Error("the Python package is of another release than nearglow, which cannot " + excerpt(what));
  }
  viewer.redraw();
  return {};
}

}  // namespace

std::unique_ptr<HostedViewer> open_viewer(const Request& request, const Opener& give_points) {
  const auto arguments = request.at("arguments").get<std::vector<std::string>>();
  std::vector<const char*> argv{"nearglow"};
  std::ranges::transform(arguments, std::back_inserter(argv), &std::string::c_str);
  auto viewer =
      std::make_unique<HostedViewer>(parse_command_line(static_cast<int>(argv.size()), argv.data()).value());
  const auto surface = request.at("surface").get<Surface>();
  try {
    give_points(*viewer, surface);
  } catch (const FilterSyntaxError& error) {
    throw UsageError(std::string("--where: ") + error.what());
  }
  viewer->show_on(surface);
  return viewer;
}

std::string answer(HostedViewer& viewer, const Request& request, std::span<const Row> rows) {
  Reply reply = reply_to(viewer, request, rows);
  reply.header["log"] = std::exchange(viewer.log, {});
  return packet_of(reply.header, reply.payload);
}

}  // namespace nearglow
