#pragma once

#include <string>

#include "core/engine.h"

namespace nearglow {

/// What plain_scan gives, on the calling thread. It uses vector instructions for interleaved positions.
Candidate vector_scan(const Positions& positions, const Metric& metric);

/// Writes the key of each of some interleaved positions, and returns the smallest.
Key write_keys(const Positions& positions, const Metric& metric, Key* keys);

/// The instruction set in use, such as "AVX2".
std::string instruction_set_name();

}  // namespace nearglow
