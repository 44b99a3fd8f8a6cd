#pragma once

#include <memory>
#include <span>
#include <string>

#include "io/las/header.h"

namespace nearglow {

/// Makes the parts of a LAZ file for one kind of point. Many threads may call it at once.
class LazPacker {
 public:
  virtual ~LazPacker() = default;

  /// How many points each chunk but the last must have.
  virtual Row chunk_points() const = 0;
  /// The LASzip record, with its header.
  virtual std::string record() const = 0;
  /// Compresses a chunk's records, of which there is at least one.
  virtual std::string chunk(std::string_view points) const = 0;
  /// The table that follows chunks of these sizes in bytes.
  virtual std::string chunk_table(std::span<const std::size_t> sizes) const = 0;
};

/// Throws an Error if the points are too wide. It is defined only in a build with LASzip.
using MakeLazPacker = std::unique_ptr<LazPacker>(const LasHeader& header);
MakeLazPacker make_laz_packer;

}  // namespace nearglow
