#pragma once

#include <cstdint>
#include <span>

#include "core/buffer.h"

namespace nearglow {

/// By their registered numbers. Nearly all files keep to these four.
enum class Hdf5Filter : int { gzip = 1, shuffle = 2, fletcher32 = 3, lzf = 32000 };

/// Whether undo_filters knows it.
bool is_usual(Hdf5Filter filter);

/// How a chunk was stored.
struct ChunkCoding {
  std::span<const Hdf5Filter> filters;  ///< In the order in which they were applied. At most 32.
  std::uint32_t skipped = 0;            ///< A bit for each of them that this chunk did without.
  std::size_t item_bytes = 1;
  std::size_t chunk_bytes = 0;
};

/// A buffer that starts with the chunk's items. Throws an Error that completes "the chunk ...". The library
/// would do this too, but on one thread at a time, and without checking the size of the result.
Buffer<char> undo_filters(Buffer<char> stored, const ChunkCoding& coding);

}  // namespace nearglow
