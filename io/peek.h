#pragma once

#include <thread>

#include "io/load.h"

namespace nearglow {

/// Some files must be read, unpacked or indexed whole before their first point is known. If a preview stays
/// empty for a moment, this gives it a text file's first lines, or a sample of another format, from a thread
/// of its own.
class Peek {
 public:
  /// With no `preview` it does nothing.
  Peek(const Paths& paths, LoadOptions options, Preview* preview);

 private:
  std::jthread thread_;
};

}  // namespace nearglow
