#pragma once

#include <mutex>

#include "io/formats.h"

namespace nearglow {

/// The frames of a file, or of several. It finds them as they are wanted, so that opening reads only the
/// first. Many threads may use it at once.
class Trajectory {
 public:
  struct Count {
    std::size_t frames = 0;  ///< Found so far.
    bool is_final = false;
    std::string fault;  ///< Why it ends before its file does, if it does. One line.

    /// The fault for the user, or nothing.
    std::string note() const {
      return fault.empty() ? "" : fault + ". The trajectory ends before that frame";
    }
  };

  virtual ~Trajectory() = default;

  /// It never waits for the disk.
  Count count() const;

  /// Reads on until it has found this many frames, or the end.
  Count find(std::size_t frames, const ProgressRange& progress);

  /// Throws an Error if there is no such frame, or it is faulty.
  Contents read(std::size_t frame, const ProgressRange& progress);

 protected:
  /// Finds one more frame, or returns false at the end. An Error ends the trajectory.
  virtual bool find_next(const ProgressRange& progress) = 0;

  /// It may be called during find_next().
  virtual Contents read_found(std::size_t frame, const ProgressRange& progress) = 0;

 private:
  mutable std::mutex counting_;
  Count count_;
  std::timed_mutex finding_;
};

/// The frame that the options ask for.
Contents read_chosen_frame(const std::shared_ptr<Trajectory>& trajectory, const LoadOptions& options,
                           const ProgressRange& progress);

/// The files of a set, one after another. Each is a frame, or a trajectory itself. With `ranks`, a frame that
/// is whole files is a ShardedTable.
std::shared_ptr<Trajectory> trajectory_of_files(std::vector<std::string> paths, const LoadOptions& options,
                                                Ranks* ranks = nullptr);

/// Runs of digits compare as numbers, so "step_2" comes before "step_10".
bool is_naturally_before(std::string_view one, std::string_view other);

/// A warning if paths in natural order would be in another as decimal fractions, as "0.5" and "0.25" would.
/// Otherwise nothing.
std::string note_on_fractions(std::span<const std::string> paths);

}  // namespace nearglow
