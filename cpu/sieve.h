#pragma once

#include "scenes/prime_index.h"

namespace nearglow {

/// Writes the positions of as many primes as there is room for. Each thread takes whole segments.
void sieve_on_threads(PrimeIndex& index, std::span<float> coordinates);

}  // namespace nearglow
