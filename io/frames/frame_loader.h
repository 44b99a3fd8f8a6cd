#pragma once

#include "core/page_recycling.h"
#include "core/progress_range.h"
#include "io/file_source.h"

namespace nearglow {

/// Reads the other frames of a trajectory as one of them was read: with the same axes and ids. Many threads
/// may use it at once. While it lives, the arrays of a frame that is dropped are kept for the next.
class FrameLoader {
 public:
  /// `like` must be a frame. It is not kept.
  explicit FrameLoader(const FileSource& like);

  Trajectory& trajectory() const { return *trajectory_; }

  /// Unlike a file, the result may have no points. Errors name the file and the frame.
  std::shared_ptr<const FileSource> load(std::size_t frame, const ProgressRange& progress) const;

 private:
  Dataset dataset_of(std::size_t frame, const ProgressRange& progress) const;

  std::shared_ptr<Trajectory> trajectory_;
  std::string name_;
  std::shared_ptr<const Paths> paths_;
  LoadOptions options_;
  std::vector<std::string> axes_;
  std::string id_column_;
  std::shared_ptr<const PageRecycling> recycling_;
};

}  // namespace nearglow
