#include "app/workspace/jobs.h"

#include <algorithm>

namespace nearglow {
namespace {

bool ends_within(const Job& job, double seconds) {
  return job.result.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
}

}  // namespace

Job::Job(Kind of_kind, std::string shown_as, Work work) : kind(of_kind), title(std::move(shown_as)) {
  std::packaged_task<Finish()> task([work = std::move(work), shared = progress] { return work(*shared); });
  result = task.get_future();
  thread = std::thread(std::move(task));
}

Job::~Job() {
  // A read that waits on a pipe cannot be stopped, and must not hold the window up.
  const bool is_stuck = kind == Kind::load && result.valid() && !ends_within(*this, 0.3);
  is_stuck ? thread.detach() : thread.join();
}

void JobQueue::start(Job::Kind kind, std::string title, Job::Work work) {
  if (kind != Job::Kind::save) cancel(kind);
  jobs_.emplace_back(kind, std::move(title), std::move(work));
}

void JobQueue::cancel(Job::Kind kind) {
  cancel_if([&](const Job& job) { return job.kind == kind; });
}

void JobQueue::cancel_all_but(std::initializer_list<Job::Kind> kept) {
  cancel_if([&](const Job& job) { return std::ranges::count(kept, job.kind) == 0; });
}

void JobQueue::cancel_if(const std::function<bool(const Job&)>& is_cancelled) {
  for (const Job& job : jobs_) {
    if (is_cancelled(job)) job.progress->cancel();
  }
  jobs_.remove_if(is_cancelled);
}

bool JobQueue::finish_one() {
  const auto ended = std::ranges::find_if(jobs_, [](const Job& job) { return ends_within(job, 0); });
  if (ended == jobs_.end()) return false;
  std::future<Job::Finish> result = std::move(ended->result);
  jobs_.erase(ended);
  result.get()();
  return true;
}

bool JobQueue::has_ended_one() const {
  return std::ranges::any_of(jobs_, [](const Job& job) { return ends_within(job, 0); });
}

bool JobQueue::wait(double seconds) const {
  return std::ranges::all_of(jobs_, [&](const Job& job) { return ends_within(job, seconds); });
}

const Job* JobQueue::find(Job::Kind kind) const {
  const auto found = std::ranges::find(jobs_, kind, &Job::kind);
  return found != jobs_.end() ? &*found : nullptr;
}

}  // namespace nearglow
