#include "app/cli/progress_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/system.h"

namespace nearglow {

void ProgressLine::show(double fraction) {
  constexpr double long_seconds = 0.4;
  if (watch_.seconds() < long_seconds || !is_terminal(stderr)) return;
  constexpr int width = 30;
  const int done = static_cast<int>(std::clamp(fraction, 0.0, 1.0) * width);
  fmt::print(stderr, "\rnearglow: {} [{:#<{}}{:<{}}] {:3.0f}%", doing_, "", done, "", width - done,
             100 * fraction);
  is_shown_ = true;
}

void ProgressLine::clear() {
  if (std::exchange(is_shown_, false)) std::fprintf(stderr, "\r%60s\r", "");
}

}  // namespace nearglow
