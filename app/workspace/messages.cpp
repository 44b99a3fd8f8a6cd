#include "app/workspace/messages.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {

bool Messages::attempt(const std::function<void()>& change) {
  try {
    change();
    return true;
  } catch (const Error& failure) {
    if (error != failure.what()) log(failure.what());
    error = failure.what();
    return false;
  }
}

void Messages::report_saved(Saved file) {
  notice = fmt::format("Saved {} to {}", file.rows ? counted(*file.rows, "row") : "the picture", file.path);
  error.clear();
  log(notice);
  saved.push_back(std::move(file));
}

}  // namespace nearglow
