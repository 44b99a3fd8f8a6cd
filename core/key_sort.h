#pragma once

#include "core/buffer.h"

namespace nearglow {

/// Returns `key << 32 | index` for every key, sorted on all threads. Throws OutOfMemory.
Buffer<std::uint64_t> sorted_with_indices(std::span<const std::uint32_t> given);

}  // namespace nearglow
