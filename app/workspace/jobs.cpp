#include "app/workspace/jobs.h"

#include <algorithm>

namespace nearglow {

void Tasks::start(Kind kind, std::string title, std::function<Finish(Progress&)> work) {
  if (kind != Kind::saving) cancel(kind);
  Task& task = tasks_.emplace_back();
  task.kind = kind;
  task.title = std::move(title);
  task.result = std::async(std::launch::async, std::move(work), std::ref(task.progress));
}

void Tasks::cancel(Kind kind) {
  for (Task& task : tasks_) {
    if (task.kind == kind) task.progress.cancel();
  }
  tasks_.remove_if([&](const Task& task) { return task.kind == kind; });
}

void Tasks::cancel_questions() {
  for (const Kind kind : {Kind::color, Kind::filter, Kind::search, Kind::summary, Kind::axes}) {
    cancel(kind);
  }
}

bool Tasks::finish_one() {
  const auto ended = std::ranges::find_if(tasks_, [](const Task& task) {
    return task.result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (ended == tasks_.end()) return false;
  std::future<Finish> result = std::move(ended->result);
  tasks_.erase(ended);
  result.get()();
  return true;
}

void Tasks::wait() const {
  for (const Task& task : tasks_) {
    task.result.wait();
  }
}

}  // namespace nearglow
