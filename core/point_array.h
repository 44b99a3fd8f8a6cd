#pragma once

#include <span>

#include "core/buffer.h"
#include "core/positions.h"

namespace nearglow {

/// Owns interleaved positions in host memory.
class PointArray {
 public:
  PointArray() = default;
  /// Leaves the positions unwritten. Throws OutOfMemory.
  PointArray(Row count, int dimensions, NumberType type);

  /// An interleaved copy of positions in host memory, whatever their layout.
  static PointArray copy_of(const Positions& positions);

  Positions positions() const { return Positions::interleaved(bytes_.data(), count_, dimensions_, type_); }

  /// Every coordinate: x, y, (z,) x, y, (z,) ... `Number` must be the array's type.
  template <class Number>
  std::span<Number> coordinates() {
    return {reinterpret_cast<Number*>(bytes_.data()), bytes_.size() / sizeof(Number)};
  }

  /// The same as an array of points. `Points` must be the TypedPositions that matches the array.
  template <class Points>
  typename Points::Value* values() {
    return reinterpret_cast<typename Points::Value*>(bytes_.data());
  }

 private:
  Buffer<std::byte> bytes_;
  Row count_ = 0;
  int dimensions_ = 2;
  NumberType type_ = NumberType::float32;
};

}  // namespace nearglow
