#pragma once

#include <memory>

#include "core/engine.h"

namespace nearglow {

/// The engine that runs on all of this machine's threads, with the widest vectors that it has.
std::unique_ptr<Engine> make_cpu_engine();

}  // namespace nearglow
