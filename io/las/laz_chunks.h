#pragma once

#include <span>
#include <vector>

#include "core/progress_range.h"
#include "io/las/laz_scheme.h"

namespace nearglow {

struct LazChunk {
  std::size_t offset = 0;
  std::size_t size_bytes = 0;
  Row first = 0;
  Row points = 0;
};

/// The chunks of a LAZ file that has points. Its functions throw an Error if the file is damaged.
class LazChunks {
 public:
  LazChunks(SharedBytes file, const LasHeader& header);

  const FileBytes& file() const { return *file_; }
  const std::vector<LazChunk>& all() const { return chunks_; }
  std::size_t point_bytes() const { return scheme_.point_bytes; }

  /// Fills `out` with a chunk's points as LAS records. Many threads may call it at once.
  void decode(std::size_t index, std::span<char> out, const ProgressRange& progress) const;

 private:
  SharedBytes file_;
  LazScheme scheme_;
  Row points_;
  std::vector<LazChunk> chunks_;
};

}  // namespace nearglow
