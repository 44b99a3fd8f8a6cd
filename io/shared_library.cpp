#include "io/shared_library.h"

#include <fmt/core.h>

#include "core/error.h"
#include "core/system.h"
#include "core/text.h"

namespace nearglow {

SharedLibrary::SharedLibrary(const char* soname, std::string title) : title_(std::move(title)) {
  std::string failure;
  handle_ = open_library(soname, failure);
  if (handle_ == nullptr)
    throw Error(
        fmt::format("reading it needs the {} library. Install that ({})", title_, printable(failure)));
}

void* SharedLibrary::address_of(const char* name) const {
  void* const address = library_symbol(handle_, name);
  if (address == nullptr)
    throw Error(fmt::format("the installed {} library has no {}. Build nearglow again", title_, name));
  return address;
}

}  // namespace nearglow
