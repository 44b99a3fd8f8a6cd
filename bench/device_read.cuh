#pragma once

#include "cuda/launcher.cuh"

namespace nearglow::bench {

/// The ceiling for any pass over device memory: reads every 16-byte word, and tells the host when it has.
void read_on_device(Launcher& launcher, const void* memory, std::size_t bytes);

}  // namespace nearglow::bench
