#pragma once

#include <optional>
#include <span>

#include "core/buffer.h"
#include "io/hdf5/array.h"

namespace nearglow {

/// Reads the items of the box at `start`, in row-major order. The library does the work, one thread at a
/// time. `spare_items` of zeros pad the last dimension. The characters that the items point to follow them.
Buffer<char> read_box(const Hdf5Array& array, std::span<const hsize_t> start, std::span<const hsize_t> size,
                      std::size_t spare_items);

/// Whether unpack_chunk can read its chunks.
bool has_usual_filters(const Hdf5Array& array);

/// The whole chunk at `start`, unpacked on this thread. Empty if the library does not find it, as when it was
/// never written.
std::optional<Buffer<char>> unpack_chunk(const Hdf5Array& array, std::span<const hsize_t> start,
                                         std::uint64_t file_bytes);

}  // namespace nearglow
