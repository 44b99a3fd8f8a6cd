#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace nearglow {

/// Fills some of `out` and returns how much, which is 0 only at the end.
using ReadBytes = std::function<std::size_t(std::span<char> out)>;

/// Unpacks a ZIP member that is `packed` with LZMA, as Python's zipfile can do. It is `size_bytes` long.
ReadBytes lzma_decoder(ReadBytes packed, std::uint64_t size_bytes);

}  // namespace nearglow
