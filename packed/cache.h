#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/system.h"

/// The folder that holds the pages of sets that are too large for memory. Any of its files may be deleted at
/// any time: a program that has one open is not affected, and others make it again.
namespace nearglow {

struct CacheSettings {
  std::filesystem::path folder = default_folder();
  std::uint64_t most_bytes = 50'000'000'000;

  /// Empty if the user has no cache folder.
  static std::filesystem::path default_folder();
};

struct CacheUse {
  std::size_t files = 0;
  std::uint64_t bytes = 0;
};

CacheUse cache_use(const std::filesystem::path& folder);

/// Deletes files, the least recently used first, until the rest take at most `most_bytes`. It spares those
/// that are still being written. Returns what it has freed.
CacheUse trim_cache(const std::filesystem::path& folder, std::uint64_t most_bytes);

/// Tells damaged bytes from sound ones, at about the speed of memory.
std::uint64_t checksum_of(std::span<const char> bytes);

/// One set's pages, and after them its index. It gets its name only once it is whole.
class CacheFile {
 public:
  /// `key` says what the pages are of. With none, the file is not kept. Throws an Error if it cannot be made.
  CacheFile(CacheSettings settings, const std::string& key, std::uint64_t expected_bytes);
  CacheFile(const CacheFile&) = delete;
  CacheFile& operator=(const CacheFile&) = delete;
  ~CacheFile();

  /// The file that this version of the program kept for `key`, with its index. Null if there is no sound one.
  static std::unique_ptr<CacheFile> find(const CacheSettings& settings, const std::string& key,
                                         std::string& index);

  /// Any thread may call these two. They throw an Error that says what to do.
  void write(std::uint64_t offset, std::span<const char> bytes) const;
  void read(std::uint64_t offset, std::span<char> out, std::uint64_t checksum) const;

  /// Writes the index at `offset`, which is past all pages, and keeps the file if the limit allows.
  void keep(std::uint64_t offset, const std::string& index);

 private:
  CacheFile(PositionedFile file, std::filesystem::path path)
      : path_(std::move(path)), file_(std::move(file)) {}

  [[noreturn]] void fail_to_write(const std::string& cause) const;

  CacheSettings settings_;
  std::string key_;
  std::filesystem::path path_;
  std::optional<FileLock> writing_;  ///< Tells other programs that the file is not what a kill left behind.
  std::optional<PositionedFile> file_;
};

}  // namespace nearglow
