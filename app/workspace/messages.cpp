#include "app/workspace/messages.h"

#include <fmt/core.h>

#include "app/cli/terminal.h"
#include "core/error.h"
#include "core/text.h"

namespace nearglow {

bool News::attempt(const std::function<void()>& change) {
  try {
    change();
    return true;
  } catch (const Error& error) {
    if (refusal != error.what()) tell_user(error.what());
    refusal = error.what();
    return false;
  }
}

void News::report_saved(Saved file) {
  notice = fmt::format("Saved {} to {}", file.rows ? counted(*file.rows, "row") : "the picture", file.path);
  refusal.clear();
  tell_user(notice);
  saved.push_back(std::move(file));
}

}  // namespace nearglow
