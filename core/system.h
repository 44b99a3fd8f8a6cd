#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

/// Operating system calls. A port to another system rewrites only system.cpp.
namespace nearglow {

/// How much more memory this process can take without swapping or passing a limit set on it.
std::uint64_t free_host_bytes();

/// The numbers of the processors that this thread may run on.
std::vector<int> allowed_processors();

/// Keeps this thread, and those that it starts from now on, to some of them.
void keep_to_processors(std::span<const int> processors);

/// Zeroed memory straight from the system, in huge pages where it offers them. Null if it refuses.
void* allocate_pages(std::size_t bytes);
void free_pages(void* pages, std::size_t bytes);

/// Waits until what was written to a file is on its disk. False, with errno set, if it cannot be.
bool flush_to_disk(std::FILE* file);

/// A new file in `folder`, open for writing, that has no name until name_file() gives it one. So it ends with
/// the process, however that ends. Null if the file system has no such files, as NFS has not.
std::FILE* open_nameless_file(const std::string& folder);
/// A path by which any of this user's programs can open a file that this one has open.
std::string path_of_open_file(std::FILE* file);
/// False, with errno set, if it cannot.
bool name_file(std::FILE* nameless, const std::string& path);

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

/// While this object lives, a crash of its thread prints `line` on standard error and ends the program with
/// status 1. It is for calls into a library that some damaged files crash. `line` must outlive it.
class CrashMessage {
 public:
  explicit CrashMessage(const std::string& line);
  CrashMessage(const CrashMessage&) = delete;
  CrashMessage& operator=(const CrashMessage&) = delete;
  ~CrashMessage();

 private:
  const std::string* outer_;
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

/// What tells one state of a file from another, or from a file that took its place.
struct FileVersion {
  std::uint64_t size_bytes = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t written_ns = 0;
  std::int64_t changed_ns = 0;  ///< No program can set this one back.

  bool operator==(const FileVersion&) const = default;
};

/// An open file that many threads may read and write at once, each at its own offset.
class PositionedFile {
 public:
  /// Each of these is empty, with errno set, if it fails.
  static std::optional<PositionedFile> open_to_read(const std::string& path);
  /// A new file in `folder` that has no name, and so ends with the process, however that ends.
  static std::optional<PositionedFile> make_unnamed(const std::string& folder);
  /// Empties the file if there is one. Only its owner may read it.
  static std::optional<PositionedFile> make(const std::string& path);

  PositionedFile(PositionedFile&& other) noexcept : file_(std::exchange(other.file_, -1)) {}
  PositionedFile& operator=(PositionedFile&&) = delete;
  ~PositionedFile();

  /// False unless all of the bytes were moved. At the end of the file errno is 0.
  bool read_at(std::uint64_t offset, std::span<char> out) const;
  bool write_at(std::uint64_t offset, std::span<const char> bytes) const;

  /// Waits until what was written is on the disk.
  bool flush() const;

  /// Empty unless it is a regular file.
  std::optional<FileVersion> version() const;

 private:
  explicit PositionedFile(int file) : file_(file) {}

  int file_;
};

/// Another program, found on the PATH, whose standard input this one writes. Its messages go to standard
/// error.
class ChildProcess {
 public:
  /// Throws a std::system_error if it cannot be started.
  explicit ChildProcess(std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills it, unless it has finished.
  ~ChildProcess();

  /// False if it has stopped reading.
  bool write(std::span<const std::byte> bytes) const;

  /// Ends its input and waits for it. True if it succeeded.
  bool finish();

 private:
  int input_ = -1;
  int process_ = 0;
};

/// File times advance in ticks of a few milliseconds. This waits for the tick of `version` to end, after
/// which any write gives another version.
void wait_for_later_file_time(const FileVersion& version);

/// Where this user's programs keep what they can make again. Empty if there is no such folder.
std::string user_cache_folder();

/// Where this user's programs keep what should outlast a run. Empty if there is no such folder.
std::string user_state_folder();

/// Loads a shared library for good. If it cannot, the result is null and `failure` says why.
void* open_library(const char* name, std::string& failure);

/// Null if the library has no such function or variable.
void* library_symbol(void* library, const char* name);

/// A function of the NVIDIA driver, which is loaded on first use. Null if there is no such driver or
/// function.
void* cuda_driver_function(const char* name);

/// A path that opens this program.
std::string program_path();

/// A path that opens standard input.
std::string standard_input_path();

bool is_terminal(std::FILE* stream);

/// Whether the environment names a display that a window could open on.
bool has_display();

}  // namespace nearglow
