#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// Limits that no real file reaches. A file beyond them is rejected before it costs much time or memory.
namespace nearglow {

inline constexpr std::size_t max_columns = 100'000;

/// A longer list, vector or array row does not become columns.
inline constexpr std::size_t max_list_columns = 4096;

/// For one record of text, with any line breaks in its quoted cells, and for a binary file's header.
inline constexpr std::size_t max_line_bytes = 16'000'000;

/// A compressed file may unpack to this size, or to its format's ratio times its own if that is more.
inline constexpr std::uint64_t unpacking_allowance_bytes = 256'000'000;
inline constexpr std::uint64_t max_gzip_ratio = 200;
/// LAZ, Parquet and Feather compress each field separately, so a grid or a constant column takes almost
/// nothing.
inline constexpr std::uint64_t max_field_packing_ratio = 2'000;

/// Lists and objects within each other.
inline constexpr std::size_t max_json_depth = 128;

/// The decoder keeps several kilobytes of statistics for each extra byte of a point.
inline constexpr std::size_t max_laz_extra_bytes = 4096;

/// Throws an Error if `columns` is past the limit.
void require_column_count(std::uint64_t columns);

/// The most that a LAZ, Parquet or Feather file may unpack to.
std::uint64_t unpacking_limit_bytes(std::uint64_t packed_bytes);

/// Throws an Error if a size that such a file declares is past that limit.
void require_packing_ratio(double unpacked_bytes, std::uint64_t packed_bytes);

/// The same, or if it is past the free memory.
void require_unpackable(double unpacked_bytes, std::uint64_t packed_bytes);

/// Throws an Error unless `count` items, called `noun`, fit in the `room_bytes` that the file has for them.
void require_room(std::uint64_t count, std::string_view noun, std::uint64_t item_bytes,
                  std::uint64_t room_bytes);

}  // namespace nearglow
