#pragma once

#include <string>

#include "core/stopwatch.h"

namespace nearglow {

/// A bar on standard error, if that is a terminal, once the work has taken long.
class ProgressLine {
 public:
  explicit ProgressLine(std::string doing) : doing_(std::move(doing)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(double fraction);
  void clear();

 private:
  std::string doing_;
  Stopwatch watch_;
  bool is_shown_ = false;
};

}  // namespace nearglow
