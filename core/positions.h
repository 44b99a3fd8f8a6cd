#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <type_traits>

#include "core/portable.h"

namespace nearglow {

/// A record's 0-based number in its source, or a count of records.
using Row = std::uint64_t;

struct RowRange {
  Row first = 0;
  Row count = 0;

  NEARGLOW_PORTABLE Row end() const { return first + count; }
  bool contains(Row row) const { return row >= first && row < end(); }

  /// The rows of `other` that lie in this range, numbered from its first.
  RowRange part_of(RowRange other) const {
    const Row begin = std::clamp(other.first, first, end());
    return {begin - first, std::clamp(other.end(), first, end()) - begin};
  }
};

/// A position in the data's own units. A 2D point has z = 0.
using Point = glm::dvec3;

/// A position as an engine stores it.
template <class Number, int Dimensions>
using Vec = glm::vec<Dimensions, Number>;

enum class NumberType { float32, float64 };
enum class Memory { host, device };

template <class Number>
inline constexpr NumberType number_type_of =
    std::is_same_v<Number, float> ? NumberType::float32 : NumberType::float64;

constexpr std::size_t size_of(NumberType type) {
  return type == NumberType::float32 ? sizeof(float) : sizeof(double);
}

/// A non-owning strided view of positions, either interleaved or in one array per axis.
struct Positions {
  std::array<const std::byte*, 3> axes{};  ///< Row 0's x, y and z, each aligned for its type.
  std::size_t stride_bytes = 0;            ///< From one row to the next, on every axis.
  Row count = 0;
  int dimensions = 2;
  NumberType type = NumberType::float32;
  Memory memory = Memory::host;

  /// Describes x, y, (z,) x, y, (z,) ... with no gaps.
  static Positions interleaved(const void* data, Row count, int dimensions, NumberType type,
                               Memory memory = Memory::host) {
    Positions positions{{}, dimensions * size_of(type), count, dimensions, type, memory};
    for (int axis = 0; axis < dimensions && data != nullptr; ++axis) {
      positions.axes[axis] = static_cast<const std::byte*>(data) + axis * size_of(type);
    }
    return positions;
  }

  std::size_t point_bytes() const { return dimensions * size_of(type); }

  bool is_interleaved() const {
    if (count == 0) return true;
    const auto address = [&](int axis) { return reinterpret_cast<std::uintptr_t>(axes[axis]); };
    for (int axis = 1; axis < dimensions; ++axis) {
      if (address(axis) != address(axis - 1) + size_of(type)) return false;
    }
    return stride_bytes == point_bytes();
  }

  Positions slice(Row first, Row rows) const {
    Positions part = *this;
    part.count = rows;
    for (int axis = 0; axis < dimensions; ++axis) {
      part.axes[axis] += first * stride_bytes;
    }
    return part;
  }
};

/// Positions with a compile-time number type and dimension count.
template <class NumberT, int Dimensions>
struct TypedPositions : Positions {
  using Number = NumberT;
  using Value = Vec<Number, Dimensions>;
  static constexpr int axis_count = Dimensions;

  NEARGLOW_PORTABLE Value operator[](Row row) const {
    Value point;
    for (int axis = 0; axis < Dimensions; ++axis) {
      point[axis] = *reinterpret_cast<const Number*>(axes[axis] + row * stride_bytes);
    }
    return point;
  }

  TypedPositions slice(Row first, Row rows) const { return {Positions::slice(first, rows)}; }
};

/// Calls `function` with the TypedPositions that fits `positions`.
template <class Function>
decltype(auto) with_type(const Positions& positions, Function&& function) {
  if (positions.type == NumberType::float32) {
    if (positions.dimensions == 2) return function(TypedPositions<float, 2>{positions});
    return function(TypedPositions<float, 3>{positions});
  }
  if (positions.dimensions == 2) return function(TypedPositions<double, 2>{positions});
  return function(TypedPositions<double, 3>{positions});
}

template <class Number, int Dimensions>
NEARGLOW_PORTABLE Point to_point(Vec<Number, Dimensions> stored) {
  Point point(0.0);
  for (int axis = 0; axis < Dimensions; ++axis) {
    point[axis] = stored[axis];
  }
  return point;
}

/// Reads one row from host memory. Loops should use with_type, which dispatches on the type only once.
inline Point point_at(const Positions& positions, Row row) {
  return with_type(positions, [row](const auto& typed) { return to_point(typed[row]); });
}

}  // namespace nearglow
