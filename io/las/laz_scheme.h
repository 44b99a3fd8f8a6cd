#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/las/header.h"

namespace nearglow {

/// A LAZ file's compression settings, from its LASzip record, validated against its header.
struct LazScheme {
  /// A part of a point that has its own method of compression.
  struct Item {
    std::uint16_t type = 0;
    std::size_t size_bytes = 0;
    std::size_t layers = 0;
    std::uint16_t version = 0;
  };

  LasPointFormat format;
  std::size_t point_bytes;
  std::vector<Item> items;
  bool has_chunks = true;  ///< False only for the first version of LAZ, whose points are one stream.
  std::optional<std::uint32_t> chunk_points;  ///< Empty if it varies, as in COPC.
  /// The extended point formats give each group of fields its own stream, or layer. The others have none.
  std::size_t layers = 0;

  /// Throws an Error if the file's record of the scheme is absent, faulty or unknown.
  explicit LazScheme(const LasHeader& header);

  /// A synthetic LAZ header for this scheme, up to the first chunk. With `has_table`, the chunk table follows
  /// it.
  std::string file_start(std::uint32_t points, std::uint32_t points_per_chunk, bool has_table) const;
};

}  // namespace nearglow
