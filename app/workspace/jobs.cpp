#include "app/workspace/jobs.h"

#include <algorithm>

namespace nearglow {

void JobQueue::start(Kind kind, std::string title, std::function<Finish(Progress&)> work) {
  if (kind != Kind::saving) cancel(kind);
  Job& task = tasks_.emplace_back();
  task.kind = kind;
  task.title = std::move(title);
  task.result = std::async(std::launch::async, std::move(work), std::ref(task.progress));
}

void JobQueue::cancel(Kind kind) {
  for (Job& task : tasks_) {
    if (task.kind == kind) task.progress.cancel();
  }
  tasks_.remove_if([&](const Job& task) { return task.kind == kind; });
}

void JobQueue::cancel_questions() {
  for (const Kind kind : {Kind::color, Kind::filter, Kind::search, Kind::summary, Kind::axes}) {
    cancel(kind);
  }
}

bool JobQueue::finish_one() {
  const auto ended = std::ranges::find_if(tasks_, [](const Job& task) {
    return task.result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (ended == tasks_.end()) return false;
  std::future<Finish> result = std::move(ended->result);
  tasks_.erase(ended);
  result.get()();
  return true;
}

void JobQueue::wait() const {
  for (const Job& task : tasks_) {
    task.result.wait();
  }
}

}  // namespace nearglow
