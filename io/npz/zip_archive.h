#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/progress_range.h"
#include "io/bytes/file_bytes.h"

namespace nearglow {

struct ZipMember {
  std::string name;
  std::uint64_t index = 0;
  std::uint64_t size_bytes = 0;  ///< Unpacked.
  std::uint32_t checksum = 0;
  std::uint16_t method = 0;

  bool is_stored() const { return method == 0; }
};

/// A ZIP archive, read by libzip. It is for one thread.
class ZipArchive {
 public:
  /// Throws an Error if it has no sound directory.
  explicit ZipArchive(SharedBytes file);
  ~ZipArchive();

  std::vector<ZipMember> members() const;

  /// The first `count` bytes of a member, or as many as it has.
  std::string start_of(const ZipMember& member, std::size_t count) const;

  /// A stored member stays where it is. Any other is unpacked, to the scratch file if the archive is on disk.
  SharedBytes contents_of(const ZipMember& member, const ProgressRange& progress) const;

 private:
  struct Handle;

  void unpack(const ZipMember& member, std::uint64_t count,
              const std::function<void(std::string_view)>& use) const;

  std::unique_ptr<Handle> handle_;
};

}  // namespace nearglow
