#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "core/system.h"
#include "dataset/annotations.h"

namespace nearglow {

/// What the window keeps for the user between runs: recent files, and a backup of unsaved annotations. Any
/// number of windows may share the folder.
class UserState {
 public:
  /// A session file, which stays locked for as long as one window writes it or offers it.
  struct Backup {
    std::filesystem::path path;
    std::unique_ptr<FileLock> lock;
    std::string description;  ///< Of an offer. Safe to show.
  };

  /// Finds the backups that earlier runs have left.
  explicit UserState(std::filesystem::path folder);

  /// The newest first. Only files that are still there.
  std::vector<std::filesystem::path> recent_files() const;
  void add_recent(const std::string& path) const;

  const std::list<Backup>& offers() const { return offers_; }
  void discard_offer(const std::filesystem::path& path);

  /// Makes an offer this window's own backup. It does nothing if there is none with this path.
  void accept_offer(const std::filesystem::path& path);

  /// Where this window's backup goes. Throws if the folder cannot be made.
  std::string backup_path();
  void remove_backup();

  SharedAnnotations backed_up;  ///< What the backup holds, or is about to.

 private:
  std::filesystem::path folder_;
  std::list<Backup> offers_;
  std::list<Backup> own_;  ///< One at most.
};

}  // namespace nearglow
