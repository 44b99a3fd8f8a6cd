#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// Where the fuzzer of one format begins.
struct Seeds {
  std::string_view start;  ///< What an input must start with to reach the format's reader.
  std::vector<std::string> files;
};

/// Throws if there is no fuzzer for `format`, which is such as "ply".
Seeds seeds_for(const std::string& format);

}  // namespace nearglow
