#pragma once

#include "cuda/launcher.cuh"
#include "scenes/prime_index.h"

namespace nearglow {

/// Writes the positions of the first `count` primes. Each block takes a segment at a time, in shared memory.
void sieve_on_device(Launcher& launcher, PrimeIndex& index, glm::vec2* points, Row count);

}  // namespace nearglow
