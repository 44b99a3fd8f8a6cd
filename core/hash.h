#pragma once

#include <cstdint>

#include "core/portable.h"

namespace nearglow {

/// A 32-bit hash (MurmurHash3's finaliser): neighbouring inputs give unrelated outputs.
NEARGLOW_PORTABLE std::uint32_t hash32(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13)) * 0xC2B2AE35U;
  return bits ^ (bits >> 16);
}

/// Consecutive rows give unrelated results.
NEARGLOW_PORTABLE std::uint32_t hash_of_row(std::uint64_t row) {
  return hash32(hash32(static_cast<std::uint32_t>(row >> 32) + 1) ^ static_cast<std::uint32_t>(row));
}

}  // namespace nearglow
