#include "core/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace nearglow {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `label` in a file, or the file's first word if there is no label.
std::optional<std::uint64_t> read_figure(const std::string& path, std::string_view label = {}) {
  std::ifstream file(path);
  for (std::string word; !label.empty() && file >> word && word != label;) {
  }
  std::uint64_t figure = 0;
  if (file >> figure) return figure;
  return std::nullopt;
}

std::uint64_t room(std::uint64_t limit, std::uint64_t used) {
  return limit - std::min(limit, used);
}

std::uint64_t room_in_machine() {
  const auto kilobytes = read_figure("/proc/meminfo", "MemAvailable:");
  if (kilobytes) return *kilobytes * 1024;
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

/// Bytes left under the cgroup limit. The page cache counts as free, since the kernel reclaims it.
std::uint64_t room_in_container() {
  const std::string folder = "/sys/fs/cgroup/";
  if (const auto limit = read_figure(folder + "memory.max")) {
    return room(*limit, read_figure(folder + "memory.stat", "anon").value_or(0));
  }
  return room(read_figure(folder + "memory/memory.limit_in_bytes").value_or(unlimited),
              read_figure(folder + "memory/memory.stat", "total_rss").value_or(0));
}

std::uint64_t room_in_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return room(limit.rlim_cur, read_figure("/proc/self/status", "VmSize:").value_or(0) * 1024);
}

std::array<std::atomic<const char*>, 16> paths_to_delete;

thread_local const std::string* crash_line = nullptr;

void delete_and_end(int signal) {
  for (const auto& doomed : paths_to_delete) {
    if (const char* path = doomed) unlink(path);
  }
  const bool is_crash = signal != SIGINT && signal != SIGTERM && signal != SIGHUP;
  if (is_crash && crash_line != nullptr && write(STDERR_FILENO, crash_line->data(), crash_line->size()) > 0)
    _exit(1);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Atomically replaces one entry equal to `from` with `to`.
void replace_doomed(const char* from, const char* to) {
  for (auto& doomed : paths_to_delete) {
    if (const char* expected = from; doomed.compare_exchange_strong(expected, to)) return;
  }
}

/// Installs `handler` only if the signal still has its default action.
void handle_if_fatal(int signal, void (*handler)(int)) {
  struct sigaction action {};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

/// Repeats pread or pwrite until all of `bytes` are moved.
template <class Move, class Byte>
bool move_all(Move move, int file, std::uint64_t offset, std::span<Byte> bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    errno = 0;
    const ssize_t count = move(file, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (count <= 0 && errno != EINTR) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

/// Pipes and some file systems cannot be synchronised, which is no failure.
bool synchronise(int file) {
  return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP;
}

/// It wraps around for times that are centuries away.
std::int64_t nanoseconds_of(const timespec& time) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

std::string user_folder(const char* variable, const char* within_home) {
  if (const char* folder = std::getenv(variable); folder != nullptr && *folder == '/') return folder;
  const char* home = std::getenv("HOME");
  return home != nullptr && *home == '/' ? std::string(home) + within_home : "";
}

}  // namespace

DeleteOnInterrupt::DeleteOnInterrupt(std::string path) : path_(std::move(path)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    handle_if_fatal(signal, delete_and_end);
  }
  handle_if_fatal(SIGXFSZ, SIG_IGN);  // NOLINT(performance-no-int-to-ptr): the macro is POSIX's.
  replace_doomed(nullptr, path_.c_str());
}

DeleteOnInterrupt::~DeleteOnInterrupt() {
  replace_doomed(path_.c_str(), nullptr);
}

CrashMessage::CrashMessage(const std::string& line) : outer_(std::exchange(crash_line, &line)) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) {
      handle_if_fatal(signal, delete_and_end);
    }
  });
}

CrashMessage::~CrashMessage() {
  crash_line = outer_;
}

FileLock::FileLock(const std::string& path)
    : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)),
      // Some network file systems have no locks, and there it always succeeds.
      is_held_(file_ >= 0 && (flock(file_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)) {}

FileLock::~FileLock() {
  if (file_ >= 0) close(file_);
}

std::optional<PositionedFile> PositionedFile::open_to_read(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // A pipe would wait for a writer.
  return file >= 0 ? std::optional(PositionedFile(file)) : std::nullopt;
}

std::optional<PositionedFile> PositionedFile::make_unnamed(const std::string& folder) {
  std::string path = folder + "/unnamed-XXXXXX";
  const int file = mkostemp(path.data(), O_CLOEXEC);
  if (file < 0) return std::nullopt;
  unlink(path.c_str());
  handle_if_fatal(SIGXFSZ, SIG_IGN);  // NOLINT(performance-no-int-to-ptr): the macro is POSIX's.
  return PositionedFile(file);
}

std::optional<PositionedFile> PositionedFile::make(const std::string& path) {
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  handle_if_fatal(SIGXFSZ, SIG_IGN);  // NOLINT(performance-no-int-to-ptr): the macro is POSIX's.
  return file >= 0 ? std::optional(PositionedFile(file)) : std::nullopt;
}

PositionedFile::~PositionedFile() {
  if (file_ >= 0) close(file_);
}

bool PositionedFile::read_at(std::uint64_t offset, std::span<char> out) const {
  return move_all(pread, file_, offset, out);
}

bool PositionedFile::write_at(std::uint64_t offset, std::span<const char> bytes) const {
  return move_all(pwrite, file_, offset, bytes);
}

bool PositionedFile::flush() const {
  return synchronise(file_);
}

std::optional<FileVersion> PositionedFile::version() const {
  struct stat status {};
  if (fstat(file_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileVersion{static_cast<std::uint64_t>(status.st_size), status.st_dev, status.st_ino,
                     nanoseconds_of(status.st_mtim), nanoseconds_of(status.st_ctim)};
}

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
  // Unlike a pipe, a socket can be written without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category());
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  const int failure = posix_spawnp(&process_, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  input_ = ends[1];
  if (failure == 0) return;
  close(input_);
  throw std::system_error(failure, std::generic_category());
}

ChildProcess::~ChildProcess() {
  if (input_ < 0) return;
  kill(process_, SIGKILL);
  finish();
}

bool ChildProcess::write(std::span<const std::byte> bytes) const {
  const auto send_some = [](int socket, const void* some, std::size_t count, off_t /*offset*/) {
    return send(socket, some, count, MSG_NOSIGNAL);
  };
  return move_all(send_some, input_, 0, bytes);
}

bool ChildProcess::finish() {
  close(std::exchange(input_, -1));
  int status = -1;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

void wait_for_later_file_time(const FileVersion& version) {
  constexpr std::int64_t longest_tick_ns = 20'000'000;  // A time further ahead is from another clock.
  for (timespec now{}; clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0; usleep(500)) {
    const std::int64_t now_ns = nanoseconds_of(now);
    if (version.changed_ns < now_ns || version.changed_ns > now_ns + longest_tick_ns) return;
  }
}

std::string user_cache_folder() {
  return user_folder("XDG_CACHE_HOME", "/.cache");
}

std::string user_state_folder() {
  return user_folder("XDG_STATE_HOME", "/.local/state");
}

bool flush_to_disk(std::FILE* file) {
  return std::fflush(file) == 0 && synchronise(fileno(file));
}

std::FILE* open_nameless_file(const std::string& folder) {
  const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  std::FILE* const stream = file >= 0 ? fdopen(file, "wb") : nullptr;
  // It is named through /proc, which may not be mounted.
  if (stream == nullptr || access(path_of_open_file(stream).c_str(), F_OK) == 0) return stream;
  std::fclose(stream);
  return nullptr;
}

std::string path_of_open_file(std::FILE* file) {
  std::error_code unmounted;
  return std::filesystem::canonical("/proc/self/fd", unmounted).string() + "/" + std::to_string(fileno(file));
}

bool name_file(std::FILE* nameless, const std::string& path) {
  return linkat(AT_FDCWD, path_of_open_file(nameless).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) ==
         0;
}

bool is_read_only(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 ||
                                              (access(path.c_str(), W_OK) != 0 && errno == EACCES));
}

std::uint64_t free_host_bytes() {
  return std::min({room_in_machine(), room_in_container(), room_in_address_space()});
}

std::vector<int> allowed_processors() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> processors;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &set)) processors.push_back(processor);
  }
  return processors;
}

void keep_to_processors(std::span<const int> processors) {
  cpu_set_t set{};
  for (const int processor : processors) {
    CPU_SET(processor, &set);
  }
  sched_setaffinity(0, sizeof set, &set);
}

void* allocate_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr): the macro is POSIX's.
#ifdef MADV_HUGEPAGE
  madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return pages;
}

void free_pages(void* pages, std::size_t bytes) {
  munmap(pages, bytes);
}

void* open_library(const char* name, std::string& failure) {
  void* const library = dlopen(name, RTLD_LAZY);
  if (library == nullptr) failure = dlerror();
  return library;
}

void* library_symbol(void* library, const char* name) {
  return dlsym(library, name);
}

void* cuda_driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  return driver != nullptr ? dlsym(driver, name) : nullptr;
}

std::string program_path() {
  return "/proc/self/exe";
}

std::string standard_input_path() {
  return "/dev/stdin";
}

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0;
}

bool has_display() {
  const auto is_set = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
  };
  return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

}  // namespace nearglow
