#include "core/progress_range.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>

namespace nearglow {

void in_parallel(std::size_t count, std::size_t batch_size, const ProgressRange& progress,
                 const std::function<void(std::size_t, std::size_t)>& work) {
  std::mutex reporting;  // Keeps the reports in order, so that progress never runs backwards.
  std::size_t done = 0;
  tbb::parallel_for(std::size_t{0}, count, batch_size, [&](std::size_t begin) {
    const std::size_t end = std::min(begin + batch_size, count);
    work(begin, end);
    const std::scoped_lock lock(reporting);
    done += end - begin;
    progress.report(static_cast<double>(done) / static_cast<double>(count));
  });
}

void in_background(const std::function<void()>& work) {
  thread_local tbb::task_arena arena(tbb::task_arena::automatic, 1, tbb::task_arena::priority::low);
  arena.execute(work);
}

}  // namespace nearglow
