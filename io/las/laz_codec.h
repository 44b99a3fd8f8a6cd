#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/progress_range.h"
#include "io/las/laz_scheme.h"

/// The calls into LASzip. It trusts the sizes in a file, so it never sees the user's: each call gives it a
/// small file with a header of our own and one piece that has been checked. That also lets threads share the
/// work.
namespace nearglow {

/// Whether the arithmetic decoder may start on `stream`. No encoder begins with four bytes of all ones, and
/// from them the decoder would index past its tables.
inline bool can_start_decoding(std::string_view stream) {
  return !stream.starts_with("\xFF\xFF\xFF\xFF");
}

/// Where the first `count` chunks start, from the start of the first, according to the chunk table `table`.
/// The scheme's chunks must have a fixed number of points. Fewer offsets mean that the table is damaged.
std::vector<std::size_t> decode_chunk_table(const LazScheme& scheme, std::string_view table,
                                            std::uint32_t count);

/// Fills `out` with the chunk's points as LAS stores them, and returns how many bytes of `chunk` that took.
/// Empty if the chunk is damaged. `stage` only serves to cancel.
std::optional<std::size_t> decode_chunk(const LazScheme& scheme, std::string_view chunk, std::span<char> out,
                                        const ProgressRange& progress);

}  // namespace nearglow
