#pragma once

#include <string>

namespace nearglow {

/// Loads the library, and returns its version, such as "1.10.8". Throws an Error if it cannot be loaded.
std::string hdf5_version();

}  // namespace nearglow
