#pragma once

#include "core/prime_index.h"
#include "cuda/launcher.cuh"

namespace nearglow {

/// Writes the positions of the first `count` primes. Each block takes a segment at a time, in shared memory.
void sieve_on_device(Launcher& launcher, PrimeIndex& index, glm::vec2* points, Row count);

}  // namespace nearglow
