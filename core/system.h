#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>

/// Operating system calls. A port to another system rewrites only system.cpp.
namespace nearglow {

/// How much more memory this process can take without swapping or passing a limit set on it.
std::uint64_t free_host_bytes();

/// Zeroed memory straight from the system, in huge pages where it offers them. Null if it refuses.
void* allocate_pages(std::size_t bytes);
void free_pages(void* pages, std::size_t bytes);

/// Waits until what was written to a file is on its disk. False, with errno set, if it cannot be.
bool flush_to_disk(std::FILE* file);

/// Whether a file exists that its permissions protect from writing, even if the superuser could ignore them.
bool is_read_only(const std::string& path);

/// While this object lives, SIGINT, SIGTERM and SIGHUP delete the file before ending the program. It also
/// ignores SIGXFSZ, so exceeding the file size limit fails the write instead of killing the process.
class DeleteOnInterrupt {
 public:
  explicit DeleteOnInterrupt(std::string path);
  DeleteOnInterrupt(const DeleteOnInterrupt&) = delete;
  DeleteOnInterrupt& operator=(const DeleteOnInterrupt&) = delete;
  ~DeleteOnInterrupt();

 private:
  std::string path_;
};

/// An exclusive lock on a file, which ends with this object or with the process, however that ends.
class FileLock {
 public:
  /// Makes the file if need be, and does not wait.
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  bool is_held() const { return is_held_; }

 private:
  int file_;
  bool is_held_;
};

/// Where this user's programs keep what should outlast a run. Empty if there is no such folder.
std::string user_state_folder();

/// A function of the NVIDIA driver, which is loaded on first use. Null if there is no such driver or
/// function.
void* cuda_driver_function(const char* name);

/// A path that opens standard input.
std::string standard_input_path();

bool is_terminal(std::FILE* stream);

/// Whether the environment names a display that a window could open on.
bool has_display();

}  // namespace nearglow
