#pragma once

#include <future>
#include <memory>
#include <string>

#include "app/cli/progress_line.h"
#include "app/workspace/cloud.h"
#include "io/load.h"

namespace nearglow {

/// A file that is being read on a thread of its own. Destroying it cancels the read.
class Loading {
 public:
  Loading(std::string path, LoadOptions options);
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading();

  const std::string& path() const { return path_; }
  const LoadOptions& options() const { return options_; }
  double fraction() const { return progress_->fraction(); }

  /// Waits up to `seconds` for the read to end, well or badly, and says whether it has. Once a read has taken
  /// long, this also shows its progress if standard error is a terminal.
  bool wait(double seconds);

  /// Waits for the dataset, and prints its notes. Throws what the read threw. Call it once.
  SharedDataset take();

 private:
  std::string path_;
  LoadOptions options_;
  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  std::future<SharedDataset> result_;
  ProgressLine line_{"reading"};
};

}  // namespace nearglow
