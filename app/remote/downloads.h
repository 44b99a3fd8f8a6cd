#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/remote/protocol.h"
#include "core/system.h"

namespace nearglow {

/// The files that a remote view may fetch, which are those that its user has saved. A view names one by its
/// number, and never by a path. The functions return packets.
class Downloads {
 public:
  /// Empty unless it is a regular file.
  std::optional<std::string> offer(const std::string& path);
  /// For a view that has just connected.
  std::vector<std::string> recent_offers() const;
  /// The next part of a file, or why there is none.
  std::string chunk(const ChunkWanted& wanted) const;

 private:
  struct File {
    std::string path;
    FileVersion version;
  };

  std::string offer_of(std::size_t number) const;

  std::vector<File> files_;
};

}  // namespace nearglow
