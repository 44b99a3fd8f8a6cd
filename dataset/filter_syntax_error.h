#pragma once

#include <string>

#include "core/error.h"

namespace nearglow {

/// An error in a filter expression, with its location.
class FilterSyntaxError : public UsageError {
 public:
  FilterSyntaxError(const std::string& message, std::string_view text, std::size_t begin, std::size_t end)
      : UsageError(message),
        before(text.substr(0, begin)),
        wrong(text.substr(begin, end - begin)),
        after(text.substr(end)) {}

  /// The expression, split around the error. `wrong` is empty if something is missing there.
  std::string before;
  std::string wrong;
  std::string after;
};

}  // namespace nearglow
