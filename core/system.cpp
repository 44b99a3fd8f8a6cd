#include "core/system.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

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

/// A container's limit. Its file cache does not count as used, since the kernel gives that back.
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

}  // namespace

std::uint64_t free_host_bytes() {
  return std::min({room_in_machine(), room_in_container(), room_in_address_space()});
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
