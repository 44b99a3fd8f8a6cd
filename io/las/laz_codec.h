#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/progress_range.h"
#include "io/las/laz_scheme.h"

/// The calls into LASzip. It trusts the sizes in a file, so it is never given the user's. Each call builds a
/// small file in memory from a synthetic header and one validated piece, which also lets threads decode
/// chunks in parallel.
namespace nearglow {

/// Whether `stream` is safe for the arithmetic decoder. No encoder starts with four 0xFF bytes, and they
/// would make the decoder index past its tables.
inline bool can_start_decoding(std::string_view stream) {
  return !stream.starts_with("\xFF\xFF\xFF\xFF");
}

/// Decodes from `table` the offsets of the first `count` chunks, relative to the first chunk. The scheme's
/// chunks must have a fixed number of points. Fewer offsets mean that the table is damaged.
std::vector<std::size_t> decode_chunk_table(const LazScheme& scheme, std::string_view table,
                                            std::uint32_t count);

/// Fills `out` with the chunk's points as LAS records, and returns the number of bytes consumed. Empty if the
/// chunk is damaged. `progress` is only checked for cancellation.
std::optional<std::size_t> decode_chunk(const LazScheme& scheme, std::string_view chunk, std::span<char> out,
                                        const ProgressRange& progress);

}  // namespace nearglow
