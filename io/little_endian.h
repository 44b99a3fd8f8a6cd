#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "core/error.h"

namespace nearglow {

/// The number at `offset`, at any alignment. Throws an Error if it does not lie within `bytes`.
template <class Number>
Number little_endian_at(std::string_view bytes, std::size_t offset) {
  std::array<char, sizeof(Number)> stored{};
  if (offset > bytes.size() || bytes.copy(stored.data(), stored.size(), offset) < stored.size()) {
    throw Error("it is cut short within a header");
  }
  if (std::endian::native != std::endian::little) std::reverse(stored.begin(), stored.end());
  return std::bit_cast<Number>(stored);
}

/// Writes `number` at `out`, at any alignment, and returns the place after it.
template <class Number>
char* put_little_endian(Number number, char* out) {
  auto stored = std::bit_cast<std::array<char, sizeof number>>(number);
  if (std::endian::native != std::endian::little) std::reverse(stored.begin(), stored.end());
  std::memcpy(out, stored.data(), stored.size());
  return out + stored.size();
}

}  // namespace nearglow
