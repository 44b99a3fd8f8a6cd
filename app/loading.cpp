#include "app/loading.h"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "app/terminal.h"
#include "core/system.h"

namespace nearglow {

Loading::Loading(std::string path, LoadOptions options) : path_(std::move(path)) {
  std::packaged_task<SharedDataset()> read(
      [path = path_, options = std::move(options), progress = progress_] {
        return std::make_shared<const Dataset>(load_dataset(path, options, *progress));
      });
  result_ = read.get_future();
  // Detached, because a read that waits on a pipe cannot be stopped, and must not hold the window up.
  std::thread(std::move(read)).detach();
}

Loading::~Loading() {
  progress_->cancel();
  if (result_.valid()) result_.wait_for(std::chrono::milliseconds(300));
  clear_progress();
}

bool Loading::wait(double seconds) {
  if (result_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready) return true;
  constexpr double long_seconds = 0.4;
  if (watch_.seconds() > long_seconds && is_terminal(stderr)) {
    constexpr int width = 30;
    const int done = static_cast<int>(std::clamp(fraction(), 0.0, 1.0) * width);
    fmt::print(stderr, "\rnearglow: reading [{:#<{}}{:<{}}] {:3.0f}%", "", done, "", width - done,
               100 * fraction());
    shows_progress_ = true;
  }
  return false;
}

SharedDataset Loading::take() {
  while (!wait(0.1)) {
  }
  clear_progress();
  SharedDataset dataset = result_.get();
  for (const std::string& note : dataset->notes) {
    tell_user((path_ == "-" ? "standard input" : path_) + ": " + note);
  }
  return dataset;
}

void Loading::clear_progress() {
  if (std::exchange(shows_progress_, false)) std::fprintf(stderr, "\r%60s\r", "");
}

}  // namespace nearglow
