#pragma once

#include "core/ranks.h"
#include "io/sets/file_set.h"

/// Dividing a file or a set among the ranks.
namespace nearglow {

/// A file or a set that has been opened.
struct OpenedSource {
  Contents contents;
  std::shared_ptr<const FileSet> set;  ///< Null for one file.
  Contents first_file;                 ///< For a frame: what that says beside its table.
};

/// What some files are opened as.
enum class OpenedAs { source, frame };

/// Opens regular files on the ranks, which gives a ShardedTable. A set's `source` must have its files listed.
/// Of a trajectory it gives one frame.
OpenedSource open_on_ranks(Ranks& ranks, const Paths& source, const LoadOptions& options, OpenedAs role,
                           const ProgressRange& progress);

/// For each file, the rank that opens it to count its rows, by their sizes. Empty for one that is so large
/// that all ranks open it together.
std::vector<std::optional<int>> first_readers(std::span<const std::uint64_t> file_bytes, int ranks);

/// Each rank's first row, and then the number of rows. Shares are equal, but end with a file where that
/// changes them by little.
std::vector<Row> share_starts(std::span<const Row> file_rows, int ranks);

}  // namespace nearglow
