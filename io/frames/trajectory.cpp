#include "io/frames/trajectory.h"

#include <fmt/core.h>

#include "core/text.h"

namespace nearglow {

Trajectory::Count Trajectory::count() const {
  const std::scoped_lock lock(counting_);
  return count_;
}

Trajectory::Count Trajectory::find(std::size_t frames, const ProgressRange& progress) {
  const auto has_enough = [&](const Count& found) { return found.is_final || found.frames >= frames; };
  while (!has_enough(count())) {
    progress.check();
    const std::unique_lock finding(finding_, std::chrono::milliseconds(5));
    Count next = count();
    if (!finding || has_enough(next)) continue;
    try {
      find_next(progress) ? void(++next.frames) : void(next.is_final = true);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (next.frames == 0) throw;
      next = {next.frames, true, error.what()};
    }
    const std::scoped_lock lock(counting_);
    count_ = next;
  }
  return count();
}

Contents Trajectory::read(std::size_t frame, const ProgressRange& progress) {
  const Count found = find(frame + 1, progress.part(0, 0));
  if (frame < found.frames) return read_found(frame, progress);
  if (!found.fault.empty()) throw Error(found.fault);
  throw Error(fmt::format("there is no frame {}: it has {}, from 0", frame, counted(found.frames, "frame")));
}

Contents read_chosen_frame(const std::shared_ptr<Trajectory>& trajectory, const LoadOptions& options,
                           const ProgressRange& progress) {
  std::size_t frame = options.frame.value_or(0);
  Contents contents = trajectory->read(frame, progress);
  // A simulation that adds its particles as it goes starts with none.
  while (!options.frame && contents.table->rows() == 0 &&
         trajectory->find(frame + 2, progress).frames > frame + 1)
    contents = trajectory->read(++frame, progress);
  if (frame != options.frame.value_or(0))
    contents.notes.push_back(fmt::format("took frame {}, the first that has points", frame));
  contents.trajectory = trajectory;
  contents.frame = frame;
  return contents;
}

}  // namespace nearglow
