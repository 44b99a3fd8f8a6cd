#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/progress_range.h"
#include "dataset/table.h"

namespace nearglow {

/// Tells whether a file still has the same rows, in the same order.
struct Fingerprint {
  Row rows = 0;

  /// The CRC-32 of the file's bytes. It does not depend on how a release reads them.
  std::optional<std::uint32_t> file_crc;

  /// That of each column's cells, which outlasts new columns, other line ends and compression. A table
  /// on disk gives none.
  struct Column {
    std::string name;
    std::uint32_t crc = 0;
  };
  std::vector<Column> columns;
};

/// A file's size and when it was last written.
using FileStamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

/// Empty if there is no such file.
std::optional<FileStamp> stamp_of(const std::filesystem::path& path);

/// Takes the fingerprint of a file as it was read, when that is first wanted. Any thread may use it.
class FileIdentity {
 public:
  /// Make it just before the files are read. Several count as their bytes one after another. With
  /// none, only the cells count, as for one frame of many.
  explicit FileIdentity(std::vector<std::string> paths);

  /// `table` is what was read.
  Fingerprint fingerprint(const Table& table, const ProgressRange& progress);

  /// How the rows differ from those of `before`, as in `its column "x" has other values`. Empty if they do
  /// not.
  std::string change_since(const Fingerprint& before, const Table& table, const ProgressRange& progress);

 private:
  /// Empty if the file is no longer the one that was read.
  std::optional<std::uint32_t> file_crc(const ProgressRange& progress) const;

  std::vector<std::string> paths_;
  std::vector<std::optional<FileStamp>> stamps_;
  std::mutex taking_;
  std::optional<Fingerprint> fingerprint_;
};

}  // namespace nearglow
