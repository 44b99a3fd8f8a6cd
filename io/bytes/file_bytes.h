#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/buffer.h"

namespace nearglow {

class Rank;
class ScratchFile;

/// Some of a file's bytes. They are valid while both this and their FileBytes live.
struct HeldBytes {
  std::string_view view;
  std::shared_ptr<const void> owner;  ///< Null for bytes that are kept in memory.
};

/// What goes with bytes that stay on disk.
struct DiskContext {
  std::string name;                      ///< The file's, for errors.
  std::shared_ptr<ScratchFile> scratch;  ///< For a reader that has to rewrite the bytes.
  /// Lives while all ranks open the file together, so that a pass over it can be divided among them.
  std::weak_ptr<Rank> rank;
};

/// The bytes that a reader is given, in memory or on disk. Many threads may read them at once.
class FileBytes {
 public:
  virtual ~FileBytes() = default;

  std::size_t size() const { return size_; }
  /// Empty for bytes in memory.
  const std::optional<DiskContext>& disk() const { return disk_; }

  /// Null unless all ranks are opening the file together.
  std::shared_ptr<Rank> rank() const { return disk_ ? disk_->rank.lock() : nullptr; }

  /// `count` bytes from `offset` on, or as many as there are. From a disk, it throws a FileError if the file
  /// has changed or cannot be read.
  HeldBytes read(std::size_t offset, std::size_t count = SIZE_MAX) const {
    return offset < size_ && count > 0 ? fetch(offset, std::min(count, size_ - offset)) : HeldBytes();
  }

  /// Fills `out` from `offset` on, with no copy in between. The range must lie within the bytes.
  virtual void copy(std::size_t offset, std::span<char> out) const {
    std::ranges::copy(read(offset, out.size()).view, out.begin());
  }

  /// Throws as `read` would. It is for answers from a cache, so that they notice a change too.
  virtual void require_unchanged() const {}

 protected:
  FileBytes(std::size_t size, std::optional<DiskContext> disk) : size_(size), disk_(std::move(disk)) {}

 private:
  /// The range is not empty, and lies within the bytes.
  virtual HeldBytes fetch(std::size_t offset, std::size_t count) const = 0;

  std::size_t size_;
  std::optional<DiskContext> disk_;
};

using SharedBytes = std::shared_ptr<const FileBytes>;

SharedBytes bytes_in_memory(Buffer<char> bytes);

/// `bytes` must outlive the result.
SharedBytes borrowed_bytes(std::string_view bytes);

/// Null unless `path` is a regular file that can be opened. It is opened again for each read, so a set of any
/// size holds no descriptors.
SharedBytes bytes_on_disk(const std::string& path, DiskContext context);

/// The same for a file that may be appended to meanwhile, as a running simulation's is. What is appended is
/// not seen.
SharedBytes growing_bytes_on_disk(const std::string& path, DiskContext context);

/// The bytes from `begin` to `end`, which must lie within `whole`.
SharedBytes slice_of(SharedBytes whole, std::size_t begin, std::size_t end);

/// The most to read at once in a pass over a file: little enough to stay in the processor's cache.
inline constexpr std::size_t read_step_bytes = 1 << 20;

}  // namespace nearglow
