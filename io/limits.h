#pragma once

#include <cstddef>
#include <cstdint>

/// Sizes that no real file reaches. Past them a file is refused before it costs much time or memory.
namespace nearglow {

inline constexpr std::size_t max_columns = 100'000;

/// For one record of text, with any line breaks in its quoted cells, and for a binary file's header.
inline constexpr std::size_t max_line_bytes = 16'000'000;

/// A compressed file may unpack to this size, or to `max_unpacking_ratio` times its own if that is more.
inline constexpr std::uint64_t unpacking_allowance_bytes = 256'000'000;
inline constexpr std::uint64_t max_unpacking_ratio = 200;

}  // namespace nearglow
