#include "app/workbench.h"

#include "app/terminal.h"
#include "core/error.h"

namespace nearglow {

Workbench::Workbench(Engines& all_engines, Subject subject, double scene_seconds, const DrawOptions& options)
    : engines(all_engines), viewer(std::move(subject), scene_seconds, options) {
  measure_room();
}

void Workbench::measure_room() {
  const Subject& subject = viewer.subject();
  const auto held = static_cast<double>(subject.rows());
  const double free = static_cast<double>(subject.engine().free_bytes()) /
                      static_cast<double>(subject.points().positions().point_bytes());
  // The host has other programs to think of.
  most_points_ = static_cast<Row>((subject.engine().backend() == Backend::cuda ? 0.95 : 0.5) * (held + free));
}

void Workbench::record_frame(double work_seconds, double interval_seconds) {
  constexpr std::size_t kept = 120;
  frame_times_.push_back({static_cast<float>(work_seconds), static_cast<float>(interval_seconds),
                          static_cast<float>(viewer.times().search_seconds)});
  if (frame_times_.size() > kept) frame_times_.pop_front();
}

void Workbench::set_count(Row count) {
  const Subject& subject = viewer.subject();
  if (subject.scene() == nullptr || count == subject.rows()) return;
  SceneChoice choice = *subject.scene();
  Engine& engine = subject.engine();
  const auto show_count = [&](Row points) {
    choice.count = points;
    viewer.show(Subject(engine, choice, viewer.state.scene_seconds), true);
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

void Workbench::set_form(std::optional<Form> form) {
  attempt([&] { viewer.set_form(form); });
}

void Workbench::set_backend(Backend backend) {
  const Subject& subject = viewer.subject();
  if (backend == subject.engine().backend()) return;
  attempt([&] {
    viewer.show(Subject(engines.get(backend), subject.source(), viewer.state.scene_seconds), true);
  });
}

void Workbench::cancel_loading() {
  loading_.reset();
  if (!has_points()) attempt([&] { viewer.show(Subject::on_best(engines, SceneChoice{}, 0), false); });
}

void Workbench::collect_loading() {
  if (!loading_ || !loading_->wait(0)) return;
  const std::unique_ptr<Loading> done = std::move(loading_);
  attempt([&] { viewer.show(Subject::on_best(engines, done->take(), 0), false); });
}

void Workbench::attempt(const std::function<void()>& change) {
  try {
    change();
    measure_room();
    refusal.clear();
  } catch (const Error& error) {
    if (!has_points()) throw;
    if (refusal != error.what()) tell_user(error.what());
    refusal = error.what();
  }
}

}  // namespace nearglow
