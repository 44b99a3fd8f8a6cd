#include "app/cli/commands/commands.h"

#include "io/frames/trajectory.h"

namespace nearglow {

void show_progress(const JobQueue& jobs) {
  const Job* job = jobs.find(Job::Kind::load);
  if (job == nullptr) job = jobs.find(Job::Kind::save);
  if (job == nullptr || job->watch.seconds() < 0.4) return clear_progress();
  show_progress(job->kind == Job::Kind::load ? "reading" : "writing", job->progress->fraction());
}

void finish_jobs(JobQueue& jobs) {
  while (!jobs.wait(0.1))
    show_progress(jobs);
  clear_progress();
  while (jobs.finish_one()) {
  }
}

std::size_t count_frames(const FileSource& frame) {
  Progress unwatched;
  const Trajectory::Count count =
      frame.dataset.frame.value().trajectory->find(SIZE_MAX, ProgressRange(unwatched));
  if (!count.fault.empty() && std::ranges::count(frame.info().notes, count.note()) == 0)
    tell_user(frame.info().name + ": " + count.note());
  return count.frames;
}

Loaded read_source(Workspace& workspace, const Options& options) {
  Loaded read;
  load(workspace, options.source, options.view.rows, [&](const Loaded& loaded) { read = loaded; });
  finish_jobs(workspace.jobs);
  return read;
}

}  // namespace nearglow
