#pragma once

#include <memory>

#include "core/engine.h"

namespace nearglow {

/// Performance settings. None changes a result.
struct CpuTuning {
  Row chunk_rows = 1 << 24;  ///< How many rows are sorted together: a multiple of 256, and below 2^32.
};

/// The engine that runs on all of this machine's threads, with the widest vectors that it has.
std::unique_ptr<Engine> make_cpu_engine(const CpuTuning& tuning = {});

}  // namespace nearglow
