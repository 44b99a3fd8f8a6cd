#pragma once

#include <functional>
#include <future>
#include <list>
#include <string>
#include <thread>

#include "core/progress.h"
#include "core/stopwatch.h"

namespace nearglow {

/// Work that runs on a thread of its own.
struct Job {
  enum class Kind { load, color, filter, search, summary, axes, save, backup };

  /// What is left for the queue's thread to do once the work has ended.
  using Finish = std::function<void()>;
  /// It must own all that it reads.
  using Work = std::function<Finish(Progress&)>;

  Job(Kind of_kind, std::string shown_as, Work work);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  /// Waits for the work to end.
  ~Job();

  bool is_worth_showing() const { return kind != Kind::backup && kind != Kind::summary; }

  Kind kind;
  std::string title;
  Stopwatch watch;
  std::shared_ptr<Progress> progress = std::make_shared<Progress>();
  std::future<Finish> result;
  std::thread thread;
};

class JobQueue {
 public:
  JobQueue() = default;
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  ~JobQueue() { cancel_all_but({Job::Kind::save}); }

  /// A job replaces any other of its kind, unless it saves a file.
  void start(Job::Kind kind, std::string title, Job::Work work);

  /// These wait until the work has stopped, which is at its next report of progress.
  void cancel(Job::Kind kind);
  void cancel_all_but(std::initializer_list<Job::Kind> kept);

  /// Finishes one job whose work has ended, or returns false. Throws what the job threw.
  bool finish_one();

  /// Whether finish_one() has something to do.
  bool has_ended_one() const;

  /// Waits up to `seconds` for each job's work to end, and returns whether all have.
  bool wait(double seconds) const;

  const std::list<Job>& running() const { return jobs_; }
  /// Null if none of this kind is running.
  const Job* find(Job::Kind kind) const;

 private:
  void cancel_if(const std::function<bool(const Job&)>& is_cancelled);

  std::list<Job> jobs_;
};

}  // namespace nearglow
