#include "io/limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/buffer.h"
#include "core/error.h"
#include "core/text.h"

namespace nearglow {

void require_column_count(std::uint64_t columns) {
  if (columns <= max_columns) return;
  throw Error(fmt::format("it has more than {} columns, which is the limit", format_count(max_columns)));
}

std::uint64_t unpacking_limit_bytes(std::uint64_t packed_bytes) {
  return std::max(unpacking_allowance_bytes, packed_bytes * max_field_packing_ratio);
}

void require_packing_ratio(double unpacked_bytes, std::uint64_t packed_bytes) {
  if (unpacked_bytes > static_cast<double>(unpacking_limit_bytes(packed_bytes))) {
    throw Error(fmt::format("it would unpack to {}, and the limit is {} times its size",
                            format_bytes(unpacked_bytes), format_count(max_field_packing_ratio)));
  }
}

void require_unpackable(double unpacked_bytes, std::uint64_t packed_bytes) {
  require_packing_ratio(unpacked_bytes, packed_bytes);
  require_host_memory(static_cast<std::uint64_t>(unpacked_bytes), 1, "its unpacked contents");
}

void require_room(std::uint64_t count, std::string_view noun, std::uint64_t item_bytes,
                  std::uint64_t room_bytes) {
  if (item_bytes == 0 || count <= room_bytes / item_bytes) return;
  throw Error(fmt::format("it is cut short: its header promises {}, and there is room for {}",
                          counted(count, noun), format_count(room_bytes / item_bytes)));
}

}  // namespace nearglow
