#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

namespace nearglow {

/// A new folder that goes, with its files, when the test ends.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::random_device random;
    do {
      folder_ = std::filesystem::temp_directory_path() / ("nearglow-test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(folder_));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string path(std::string_view name = "") const { return (folder_ / name).string(); }

  /// Writes a file and returns its path.
  std::string write(std::string_view name, std::string_view bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace nearglow
