#include "app/workspace/loading.h"

#include <thread>
#include <utility>

#include "app/cli/terminal.h"

namespace nearglow {

Loading::Loading(std::string path, LoadOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
  std::packaged_task<SharedDataset()> read([path = path_, options = options_, progress = progress_] {
    return std::make_shared<const Dataset>(load_dataset(path, options, *progress));
  });
  result_ = read.get_future();
  // Detached, because a read that waits on a pipe cannot be stopped, and must not hold the window up.
  std::thread(std::move(read)).detach();
}

Loading::~Loading() {
  progress_->cancel();
  if (result_.valid()) result_.wait_for(std::chrono::milliseconds(300));
}

bool Loading::wait(double seconds) {
  if (result_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready) return true;
  line_.show(fraction());
  return false;
}

SharedDataset Loading::take() {
  while (!wait(0.1)) {
  }
  line_.clear();
  SharedDataset dataset = result_.get();
  for (const std::string& note : dataset->notes) {
    tell_user((path_ == "-" ? "standard input" : path_) + ": " + note);
  }
  return dataset;
}

}  // namespace nearglow
