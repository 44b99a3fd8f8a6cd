#pragma once

#include <functional>
#include <future>
#include <list>
#include <string>

#include "core/progress.h"
#include "core/stopwatch.h"

namespace nearglow {

/// Work that runs beside the window, each piece on a thread of its own.
class JobQueue {
 public:
  enum class Kind { color, filter, search, summary, axes, saving };

  /// What a task leaves for the window's thread to do.
  using Finish = std::function<void()>;

  struct Job {
    Kind kind;
    std::string title;
    Stopwatch watch;
    Progress progress;
    std::future<Finish> result;
  };

  JobQueue() = default;
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  /// Files that are being saved are finished first.
  ~JobQueue() { cancel_questions(); }

  /// A task takes the place of any other of its kind, unless it saves a file.
  void start(Kind kind, std::string title, std::function<Finish(Progress&)> work);

  /// These wait until the work has stopped, which is at its next report.
  void cancel(Kind kind);
  void cancel_questions();

  /// Finishes one task that has ended, and says whether there was one. Throws what the task threw.
  bool finish_one();

  /// Waits for all to end.
  void wait() const;

  const std::list<Job>& running() const { return tasks_; }

 private:
  std::list<Job> tasks_;
};

}  // namespace nearglow
