#include "core/buffer.h"

#include <fmt/core.h>

#include <cstdlib>

#include "core/error.h"
#include "core/page_recycling.h"
#include "core/system.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// Allocations of at least this size check free memory first and use huge pages.
constexpr std::size_t large_bytes = 4 << 20;

}  // namespace

void throw_out_of_memory(std::string_view what, double wanted_bytes, std::string_view kind,
                         std::uint64_t free_bytes) {
  throw OutOfMemory(fmt::format("{} would take {} of {}, and {} is free", what, format_bytes(wanted_bytes),
                                kind, format_bytes(static_cast<double>(free_bytes))));
}

void require_host_memory(std::uint64_t count, std::size_t item_bytes, std::string_view what) {
  const double bytes = static_cast<double>(count) * static_cast<double>(item_bytes);
  if (bytes < large_bytes) return;
  const std::uint64_t free_bytes = free_host_bytes();
  if (bytes > static_cast<double>(free_bytes)) throw_out_of_memory(what, bytes, "memory", free_bytes);
}

HostMemory allocate_host(std::uint64_t count, std::size_t item_bytes, std::string_view what) {
  std::size_t bytes = 0;
  const bool is_large = !__builtin_mul_overflow(count, item_bytes, &bytes) && bytes >= large_bytes;
  if (void* const pages = is_large ? take_spare_pages(bytes) : nullptr) return {pages, FreeHostMemory{bytes}};
  require_host_memory(count, item_bytes, what);
  if (bytes == 0) return {};
  HostMemory memory(is_large ? allocate_pages(bytes) : std::malloc(bytes), FreeHostMemory{bytes});
  if (!memory) throw_out_of_memory(what, static_cast<double>(bytes), "memory", free_host_bytes());
  return memory;
}

void FreeHostMemory::operator()(void* memory) const {
  if (bytes < large_bytes) {
    std::free(memory);
  } else {
    recycle_pages(memory, bytes);
  }
}

}  // namespace nearglow
