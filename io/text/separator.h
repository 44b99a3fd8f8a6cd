#pragma once

#include <string>
#include <string_view>

namespace nearglow {

struct Separator {
  char character = ',';
  std::string doubt;  ///< A note for the user, if another separator fits as well.
};

/// Works out the separator from the lines at `offset` on.
Separator find_separator(std::string_view text, std::size_t offset);

}  // namespace nearglow
