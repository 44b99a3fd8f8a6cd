#pragma once

#include <atomic>

#include "io/byte_stream.h"
#include "io/formats.h"

namespace nearglow {

/// Reads the files of one source, and decides for all of them together whether they stay on disk.
class SourceReader {
 public:
  /// `options` must outlive it. With a `rank`, all ranks must read the same files in the same order.
  SourceReader(const std::vector<std::string>& paths, const LoadOptions& options,
               const ProgressRange& progress, std::weak_ptr<Rank> rank = {});

  /// What a regular file unpacks to, as far as its headers say.
  double unpacked_bytes(const std::string& path) const;

  /// Reads one of the files, or else `bytes` in its place. Errors name it. Many threads may call it at once.
  Contents read(const std::string& path, const ProgressRange& progress,
                std::optional<std::string_view> bytes = {});

  /// Reads one of the files of `source`, chooses its frame, and notes how it stands to the others.
  Contents read_member(const Paths& source, const std::string& path, const ProgressRange& progress,
                       std::optional<std::string_view> bytes = {});

  /// Null unless the file is a trajectory. Errors name it.
  std::shared_ptr<Trajectory> open_trajectory(const std::string& path, const ProgressRange& progress);

 private:
  /// The bytes that `stream` gives, which are those of `path` unless that is empty.
  SharedBytes bytes_of(ByteStream& stream, const std::string& path, const ProgressRange& progress);

  /// Null unless it is a regular file, and there is a limit on what is kept.
  SharedBytes on_disk(const std::string& path) const;

  const LoadOptions* options_;
  std::shared_ptr<ScratchFile> scratch_;
  std::weak_ptr<Rank> rank_;
  bool stays_on_disk_ = false;
  /// What is left of the limit for gzip files, whose size is known only once they are unpacked.
  std::atomic<std::int64_t> room_bytes_ = 0;
};

}  // namespace nearglow
