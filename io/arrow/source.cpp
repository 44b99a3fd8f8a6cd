#include "io/arrow/source.h"

#include <arrow/buffer.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/system.h"
#include "core/text.h"
#include "io/byte_stream.h"
#include "io/limits.h"

namespace nearglow {
namespace {

class OwningBuffer final : public arrow::Buffer {
 public:
  explicit OwningBuffer(nearglow::Buffer<char> bytes)
      : arrow::Buffer(view_of(bytes)), bytes_(std::move(bytes)) {}

 private:
  nearglow::Buffer<char> bytes_;
};

}  // namespace

std::shared_ptr<arrow::io::BufferReader> arrow_reader(Buffer<char> bytes) {
  return std::make_shared<arrow::io::BufferReader>(std::make_shared<OwningBuffer>(std::move(bytes)));
}

// Arrow's default allocator reserves a gigabyte of address space, which would count against `ulimit -v`.
ArrowMemory::ArrowMemory(std::uint64_t file_bytes)
    : counted_(arrow::system_memory_pool()),
      capped_(&counted_,
              static_cast<std::int64_t>(std::min(unpacking_limit_bytes(file_bytes), free_host_bytes()))) {}

void require_ok(const arrow::Status& status, std::string_view place) {
  if (status.ok()) return;
  if (status.IsOutOfMemory()) {
    throw OutOfMemory(
        fmt::format("{} would unpack to more than the free memory, or than {} times the file's size", place,
                    format_count(max_field_packing_ratio)));
  }
  constexpr std::size_t longest_bytes = 200;
  const std::string_view cause = status.message();
  throw Error(fmt::format("{} cannot be read: {}", place,
                          printable(cause.substr(0, std::min(cause.find('\n'), longest_bytes)))));
}

}  // namespace nearglow
