#pragma once

#include <cstring>
#include <optional>

#include "core/positions.h"

namespace nearglow {

/// The unit of a vectorised load: the fewest points that exactly fill 16-byte words. For float32, that is two
/// 2D points in one word, or four 3D points in three.
template <class Value>
struct alignas(16) Pack {
  static constexpr unsigned words = sizeof(Value) % 3 == 0 ? 3 : 1;
  static constexpr unsigned rows = words * 16 / sizeof(Value);

  Value points[rows];

  __device__ static Pack load(const Pack* source) {
    uint4 loaded[words];
    for (unsigned word = 0; word < words; ++word) {
      loaded[word] = __ldg(reinterpret_cast<const uint4*>(source) + word);
    }
    Pack pack;
    std::memcpy(&pack, loaded, sizeof(pack));
    return pack;
  }
};

/// Interleaved points split for vectorised loads: an unaligned head, 16-byte-aligned Packs, and a tail.
template <class Value>
struct PackedPoints {
  const Value* points;
  unsigned head_rows;
  unsigned packs;
  unsigned rows;

  /// Empty if the points have gaps, or if none of them starts on a 16-byte boundary.
  static std::optional<PackedPoints> of(const Positions& chunk) {
    if (!chunk.is_interleaved()) return std::nullopt;
    const auto rows = static_cast<unsigned>(chunk.count);
    const auto* points = reinterpret_cast<const Value*>(chunk.axes[0]);
    for (unsigned head = 0; head < Pack<Value>::rows && head <= rows; ++head) {
      if (reinterpret_cast<std::uintptr_t>(points + head) % 16 == 0) {
        return PackedPoints{points, head, (rows - head) / Pack<Value>::rows, rows};
      }
    }
    return std::nullopt;
  }

  __device__ Pack<Value> load(unsigned pack) const {
    return Pack<Value>::load(reinterpret_cast<const Pack<Value>*>(points + head_rows) + pack);
  }
  __device__ unsigned first_row_of(unsigned pack) const { return head_rows + pack * Pack<Value>::rows; }
};

}  // namespace nearglow
