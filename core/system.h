#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>

/// What the standard library does not offer. A port to another operating system rewrites system.cpp alone.
namespace nearglow {

/// How much more memory this process can take without swapping or passing a limit set on it.
std::uint64_t free_host_bytes();

/// Zeroed memory straight from the system, in huge pages where it offers them. Null if it refuses.
void* allocate_pages(std::size_t bytes);
void free_pages(void* pages, std::size_t bytes);

/// Waits until what was written to a file is on its disk. False, with errno set, if it cannot be.
bool flush_to_disk(std::FILE* file);

/// While it lives, a signal that ends the program deletes this file first, and passing a limit on a file's
/// size is an error of the write and no signal.
class DeleteOnInterrupt {
 public:
  explicit DeleteOnInterrupt(std::string path);
  DeleteOnInterrupt(const DeleteOnInterrupt&) = delete;
  DeleteOnInterrupt& operator=(const DeleteOnInterrupt&) = delete;
  ~DeleteOnInterrupt();

 private:
  std::string path_;
};

/// A path that leads to whatever standard input is.
std::string standard_input_path();

bool is_terminal(std::FILE* stream);

/// Whether the environment names a display that a window could open on.
bool has_display();

}  // namespace nearglow
