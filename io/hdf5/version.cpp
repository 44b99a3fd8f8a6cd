#include "io/hdf5/version.h"

#include <fmt/core.h>

#include "io/hdf5/library.h"

namespace nearglow {

std::string hdf5_version() {
  unsigned major_number = 0;
  unsigned minor_number = 0;
  unsigned release = 0;
  checked(hdf5().H5get_libversion, &major_number, &minor_number, &release);
  return fmt::format("{}.{}.{}", major_number, minor_number, release);
}

}  // namespace nearglow
