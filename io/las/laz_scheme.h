#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/las/header.h"

namespace nearglow {

/// How a LAZ file's points are compressed, once that is known to agree with its header.
class LazScheme {
 public:
  /// Throws an Error if the file's record of the scheme is absent, faulty or unknown.
  explicit LazScheme(const LasHeader& header);

  LasPointFormat format() const { return format_; }
  std::size_t point_bytes() const { return point_bytes_; }
  /// False only for the first version of LAZ, whose points are one stream.
  bool has_chunks() const { return has_chunks_; }
  /// Empty if it varies, as in COPC.
  std::optional<std::uint32_t> chunk_points() const { return chunk_points_; }
  /// The extended point formats give each group of fields its own stream, or layer. The others have none.
  std::size_t layers() const { return layers_; }

  /// The start of a LAZ file in this scheme, up to its first chunk. `has_table` puts the chunk table there.
  std::string file_start(std::uint32_t points, std::uint32_t chunk_points, bool has_table) const;

 private:
  /// A part of a point that has its own method of compression.
  struct Item {
    std::uint16_t type = 0;
    std::size_t size_bytes = 0;
    std::size_t layers = 0;
    std::uint16_t version = 0;
  };

  static std::vector<Item> items_of(const LasHeader& header);
  void read_versions(std::string_view record);

  LasPointFormat format_;
  std::size_t point_bytes_;
  std::vector<Item> items_;
  bool has_chunks_ = true;
  std::optional<std::uint32_t> chunk_points_;
  std::size_t layers_ = 0;
};

}  // namespace nearglow
