#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "core/system.h"
#include "io/bytes/file_bytes.h"

namespace nearglow {

/// A file with no name in the user's cache folder, made when it is first written. The files of a set share
/// one, and many threads may append at once.
class ScratchFile {
 public:
  /// Returns the offset of the bytes. Throws an Error that says what to do.
  std::uint64_t append(std::string_view bytes);
  /// Only after an append.
  const PositionedFile& file() const { return file_.value(); }

 private:
  std::mutex growing_;
  std::optional<PositionedFile> file_;
  std::uint64_t size_ = 0;
};

/// Collects bytes of unknown length, such as those of a gzip stream, to be read at random afterwards.
class Spool {
 public:
  /// Where a run of the bytes lies in the scratch file.
  struct Run {
    std::size_t end = 0;
    std::uint64_t scratch_end = 0;
  };

  /// Without `disk` the bytes stay in memory. With it they go to its scratch file: at once, or when they have
  /// used up `*room_bytes`, which several spools may share.
  explicit Spool(std::optional<DiskContext> disk = {}, std::atomic<std::int64_t>* room_bytes = nullptr)
      : disk_(std::move(disk)), room_bytes_(room_bytes) {}

  void append(std::string_view bytes);

  /// Either of these ends the spool. The second is for one without a disk.
  SharedBytes finish();
  Buffer<char> finish_in_memory();

 private:
  bool is_spilling() const { return disk_ && (room_bytes_ == nullptr || *room_bytes_ < 0); }
  void spill();

  std::optional<DiskContext> disk_;
  std::atomic<std::int64_t>* room_bytes_;
  std::vector<Run> runs_;
  std::vector<Buffer<char>> blocks_;  ///< What follows the runs.
  std::size_t free_bytes_ = 0;        ///< In the last block.
  std::size_t size_ = 0;
};

}  // namespace nearglow
