#include "app/workspace/workspace.h"

#include "core/error.h"

namespace nearglow {

Workspace::Workspace(Engines& all_engines, Cloud cloud, double scene_seconds, const DrawOptions& options,
                     RowState inquiry)
    : engines(all_engines), viewer(std::move(cloud), scene_seconds, options, std::move(inquiry)) {
  measure_room();
}

void Workspace::apply(const Input& input) {
  if (!std::holds_alternative<CursorMoved>(input) && !std::holds_alternative<Released>(input))
    messages.notice.clear();
  if (const auto* pressed = std::get_if<Pressed>(&input)) {
    // A double click in 3D sets the pivot, and its first click was not meant to pin.
    const auto pins = std::exchange(pins_before_click_, std::nullopt);
    if (pins && pressed->again && viewer.state.camera() != nullptr)
      questions.revise([&](RowState& inquiry) { inquiry.pins = *pins; });
  }
  viewer.apply(input);
  if (!has_points()) return;
  if (const auto* command = std::get_if<Command>(&input)) obey(*command);
  const std::optional<Gesture> gesture = viewer.state.gestures.apply(input, 4 * viewer.state.screen().scale);
  if (!gesture) return;
  if (const auto* clicked = std::get_if<Clicked>(&*gesture)) return click(clicked->px);
  questions.select(std::get<Enclosed>(*gesture));
}

void Workspace::click(glm::dvec2 px) {
  const std::optional<Row> row = viewer.nearest_to(px);
  if (!row) return;
  pins_before_click_ = viewer.inquiry().pins;
  questions.revise([&](RowState& inquiry) { inquiry.toggle_pin(*row); });
}

void Workspace::obey(Command command) {
  switch (command) {
    case Command::toggle_axes:
      viewer.state.show_axes = !viewer.shows_axes();
      return;
    case Command::toggle_tooltip:
      viewer.state.show_tooltip = !viewer.shows_tooltip();
      return;
    case Command::pin:
      return questions.revise([&](RowState& inquiry) {
        if (const std::optional<Marker> focus = viewer.focus()) inquiry.toggle_pin(focus->row);
      });
    case Command::next_match:
      return questions.next_match();
    case Command::next_color:
    case Command::previous_color:
      return questions.color_next(command == Command::next_color ? 1 : -1);
    case Command::select_all:
      return questions.select_all();
    case Command::invert_selection:
      return questions.invert_selection();
    case Command::undo:
      return questions.revise([](RowState& inquiry) { inquiry.selection.undo(); });
    case Command::cancel:
      return cancel();
    default:
      return;
  }
}

/// Ends one thing, the most passing first.
void Workspace::cancel() {
  ViewState& state = viewer.state;
  if (std::exchange(state.show_help, false) || state.gestures.abandon()) return;
  if (std::exchange(state.gestures.tool, Tool::move) != Tool::move) return;
  if (viewer.inquiry().match) return questions.search("");
  questions.revise(
      [](RowState& inquiry) { inquiry.selection.rows() ? inquiry.selection.clear() : inquiry.pins.clear(); });
}

void Workspace::measure_room() {
  const Cloud& cloud = viewer.cloud();
  const auto held = static_cast<double>(cloud.rows());
  const double free = static_cast<double>(cloud.engine().free_bytes()) /
                      static_cast<double>(cloud.dimensions() * sizeof(float));
  // The host has other programs to think of.
  most_points_ = static_cast<Row>((cloud.engine().backend() == Backend::cuda ? 0.95 : 0.5) * (held + free));
}

void Workspace::record_frame(double work_seconds, double interval_seconds) {
  constexpr std::size_t kept = 120;
  frame_times_.push_back({static_cast<float>(work_seconds), static_cast<float>(interval_seconds),
                          static_cast<float>(viewer.times().search_seconds)});
  if (frame_times_.size() > kept) frame_times_.pop_front();
}

void Workspace::set_count(Row count) {
  const Cloud& cloud = viewer.cloud();
  if (cloud.scene() == nullptr || count == cloud.rows()) return;
  SceneChoice choice = *cloud.scene();
  Engine& engine = cloud.engine();
  const auto show_count = [&](Row points) {
    choice.count = points;
    questions.forget();
    viewer.show(Cloud(engine, choice, viewer.state.scene_seconds), true, {.k = viewer.inquiry().k});
  };
  attempt([&, old_count = choice.count] {
    try {
      return show_count(count);
    } catch (const OutOfMemory&) {
      if (count > most_points_) throw;
    }
    // There is room for the new points, but not beside the old. Those can be made again, so they go first.
    show_count(1);
    try {
      show_count(count);
    } catch (const OutOfMemory&) {
      show_count(old_count);
      throw;
    }
  });
}

void Workspace::set_scene(const SceneChoice& choice) {
  attempt([&] {
    viewer.show(Cloud(viewer.cloud().engine(), choice, viewer.state.scene_seconds), false,
                {.k = viewer.inquiry().k});
    questions.forget();
    viewer.state.paused = false;
  });
}

void Workspace::set_weights(const FlameRecipe::Weights& weights) {
  const FlameRecipe& recipe = *viewer.cloud().scene()->flame;
  attempt([&] {
    viewer.set_recipe(std::make_shared<const FlameRecipe>(recipe.name(), recipe.transforms(), weights));
  });
}

void Workspace::set_form(std::optional<Form> form) {
  attempt([&] { viewer.set_form(form); });
}

void Workspace::set_backend(Backend backend) {
  const Cloud& cloud = viewer.cloud();
  if (backend == cloud.engine().backend()) return;
  attempt([&] {
    if (cloud.is_live() || (cloud.loan() != nullptr && cloud.loan()->positions.memory == Memory::device))
      throw Error("these points stay where their owner keeps them");
    viewer.show(Cloud(engines.get(backend), cloud.source(), viewer.state.scene_seconds), true,
                viewer.inquiry());
  });
}

void Workspace::open(std::unique_ptr<Loading> loading, Asked asked) {
  loading_ = std::move(loading);
  asked_ = std::move(asked);
}

void Workspace::cancel_loading() {
  loading_.reset();
  if (!has_points()) attempt([&] { viewer.show(Cloud::on_best(engines, SceneChoice{}, 0), false); });
}

void Workspace::collect_loading() {
  if (!loading_ || !loading_->wait(0)) return;
  const std::unique_ptr<Loading> done = std::move(loading_);
  attempt([&] {
    Cloud cloud = Cloud::on_best(engines, done->take(), 0);
    RowState inquiry = inquire(asked_, cloud);
    viewer.show(std::move(cloud), false, std::move(inquiry));
    questions.forget();
    pins_before_click_.reset();
    load_options = done->options();
  });
}

void Workspace::attempt(const std::function<void()>& change) {
  if (!has_points()) {
    change();
  } else if (!messages.attempt(change)) {
    return;
  }
  measure_room();
  messages.error.clear();
}

}  // namespace nearglow
