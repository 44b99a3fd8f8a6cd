#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/positions.h"
#include "core/text.h"
#include "dataset/filter_syntax_error.h"

namespace nearglow {

/// Errors and notices for the user.
struct Messages {
  struct Saved {
    std::string path;
    std::optional<Row> rows;  ///< Of an export.
    bool is_session = false;
  };

  std::string error;               ///< Why the last change was not made, until it is dismissed.
  std::string notice;              ///< What was just done, until the user does something else.
  std::vector<std::string> notes;  ///< What the last export or session lacks, until they are dismissed.
  std::optional<FilterSyntaxError> filter_error;
  std::vector<Saved> saved;

  /// Gets each new error, saved file and note on a file, as one line.
  std::function<void(std::string_view)> log = [](std::string_view) {};

  /// Shows a line as an error, and logs it unless it is on show already.
  void warn(const std::string& line) {
    if (error != line) log(line);
    error = line;
  }

  /// Makes a change. If that fails, or the system has no memory or thread for it, the reason is kept in
  /// `error` and the result is false.
  bool attempt(const std::function<void()>& change) {
    try {
      change();
      return true;
    } catch (const std::runtime_error& failure) {
      warn(failure.what());
    } catch (const std::bad_alloc&) {
      warn("out of memory");
    }
    return false;
  }

  void report_saved(Saved file) {
    notice = "Saved " +
             (file.rows         ? counted(*file.rows, "row")
              : file.is_session ? "the session"
                                : "the picture") +
             " to " + file.path;
    error.clear();
    log(notice);
    saved.push_back(std::move(file));
  }
};

}  // namespace nearglow
