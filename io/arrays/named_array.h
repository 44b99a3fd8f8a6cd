#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nearglow {

/// One array of a container such as HDF5 or NPZ.
struct NamedArray {
  enum class Items {
    floats,
    integers,
    records,  ///< Each has several values, as a compound type or a complex number does.
    other,    ///< One value that is no coordinate, such as text or a boolean.
  };

  std::string path;  ///< "scan/points", with no leading slash. Arrays in one folder are siblings.
  std::vector<std::uint64_t> shape;
  Items items = Items::other;
  std::vector<std::string> fields;  ///< For records, a name for each value.

  /// With its last slash, or empty.
  std::string_view folder() const { return std::string_view(path).substr(0, path.rfind('/') + 1); }
  std::string_view name() const { return std::string_view(path).substr(folder().size()); }
  bool holds_numbers() const { return items == Items::floats || items == Items::integers; }
};

/// Fortran, Julia and MATLAB write their N x 3 as 3 x N, and so does NumPy's vstack([x, y, z]).
inline bool has_points_last(std::span<const std::uint64_t> shape) {
  constexpr std::uint64_t most_usual_columns = 16;
  return shape.size() == 2 && shape[0] <= 3 && shape[1] > most_usual_columns;
}

/// The product of `dimensions`, or UINT64_MAX if it is more.
inline std::uint64_t item_count(std::span<const std::uint64_t> dimensions) {
  std::uint64_t count = 1;
  for (const std::uint64_t dimension : dimensions) {
    if (__builtin_mul_overflow(count, dimension, &count)) count = UINT64_MAX;
  }
  return count;
}

}  // namespace nearglow
