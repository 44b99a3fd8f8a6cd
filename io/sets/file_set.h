#pragma once

#include <functional>

#include "io/formats.h"
#include "io/sets/joined_table.h"
#include "io/sets/paths.h"

namespace nearglow {

/// A set's files, read and joined.
class FileSet {
 public:
  /// Reads the file at this index of Paths::all(). Its errors name it.
  using ReadFile = std::function<Contents(std::size_t file, const ProgressRange& progress)>;

  /// Reads them on all cores. Files with no rows are left out. Throws an Error that names a file.
  FileSet(const Paths& paths, const ReadFile& read_file, const ProgressRange& progress);

  /// Its table is a JoinedTable, and its notes name their files.
  const Contents& contents() const { return contents_; }

  /// Throws an Error that names a file with none of these columns.
  void require_axes(std::span<const std::size_t> axes) const;

  /// `table`, which has the joined rows, with the column `file` and those of key=value folders.
  std::shared_ptr<const Table> with_origins(std::shared_ptr<const Table> table) const;

 private:
  Contents contents_;
  std::shared_ptr<const JoinedTable> table_;
  std::vector<std::string> files_;  ///< Each part's, relative to the root.
};

/// Adds a note if a snapshot has more files than the `opened` ones.
void note_missing_parts(std::size_t opened, Contents& contents);

/// Adds a note that names the files of a folder that might hold points and were not read, if there are any.
void note_passed_over(const Paths& paths, Contents& contents);

}  // namespace nearglow
