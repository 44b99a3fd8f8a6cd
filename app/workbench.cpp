#include "app/workbench.h"

#include "app/terminal.h"
#include "core/error.h"

namespace nearglow {

Workbench::Workbench(Engines& all_engines, Subject subject, double scene_seconds, const DrawOptions& options)
    : engines(all_engines), viewer(std::move(subject), scene_seconds, options) {}

void Workbench::record_frame(double work_seconds, double interval_seconds) {
  constexpr std::size_t kept = 120;
  frame_times_.push_back({static_cast<float>(work_seconds), static_cast<float>(interval_seconds),
                          static_cast<float>(viewer.search_time().seconds)});
  if (frame_times_.size() > kept) frame_times_.pop_front();
}

void Workbench::set_count(Row count) {
  const Subject& subject = viewer.subject();
  if (subject.scene() == nullptr || count == subject.rows()) return;
  SceneChoice choice = *subject.scene();
  choice.count = count;
  attempt([&] { return Subject(subject.engine(), choice, viewer.state.scene_seconds); }, true);
}

void Workbench::set_backend(Backend backend) {
  const Subject& subject = viewer.subject();
  if (backend == subject.engine().backend()) return;
  attempt([&] { return Subject(engines.get(backend), subject.source(), viewer.state.scene_seconds); }, true);
}

void Workbench::cancel_loading() {
  loading_.reset();
  if (!has_points()) attempt([&] { return Subject::on_best(engines, SceneChoice{}, 0); }, false);
}

void Workbench::collect_loading() {
  if (!loading_ || !loading_->wait(0)) return;
  const std::unique_ptr<Loading> done = std::move(loading_);
  attempt([&] { return Subject::on_best(engines, done->take(), 0); }, false);
}

void Workbench::attempt(const std::function<Subject()>& make_subject, bool keep_view) {
  try {
    viewer.show(make_subject(), keep_view);
    refusal.clear();
  } catch (const Error& error) {
    if (!has_points()) throw;
    if (refusal != error.what()) tell_user(error.what());
    refusal = error.what();
  }
}

}  // namespace nearglow
