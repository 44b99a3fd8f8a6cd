#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/positions.h"

namespace nearglow {

/// What the window has to tell the user.
struct Messages {
  struct Saved {
    std::string path;
    std::optional<Row> rows;  ///< Empty for a picture.
  };

  std::string error;   ///< Why the last change was not made, until it is dismissed.
  std::string notice;  ///< What was just done, until the user does something else.
  std::vector<Saved> saved;

  /// Makes a change. If that throws an Error, it becomes the refusal and the result is false.
  bool attempt(const std::function<void()>& change);

  void report_saved(Saved file);
};

}  // namespace nearglow
