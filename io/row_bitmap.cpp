#include "io/row_bitmap.h"

#include <fmt/ranges.h>
#include <zlib.h>

#include <charconv>
#include <vector>

#include "core/error.h"
#include "core/sharded_rows.h"
#include "core/tiles.h"

namespace nearglow {

std::string bitmap_text(const RowSet& rows) {
  const std::optional<RowSet> gathered =
      rows.sharded() != nullptr ? std::optional(rows.sharded()->gathered()) : std::nullopt;
  const std::span words = (gathered ? *gathered : rows).words();
  const uLong size = divide_up(rows.rows(), 8);
  uLong packed_size = compressBound(size);
  std::vector<Bytef> packed(packed_size);
  if (compress2(packed.data(), &packed_size, reinterpret_cast<const Bytef*>(words.data()), size,
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  packed.resize(packed_size);
  return fmt::format("{:02x}", fmt::join(packed, ""));
}

RowSet parse_bitmap(std::string_view text, Row rows) {
  std::vector<Bytef> packed(text.size() / 2);
  bool is_sound = text.size() % 2 == 0;
  for (std::size_t i = 0; i < packed.size() && is_sound; ++i) {
    const char* digits = text.data() + 2 * i;
    is_sound = std::from_chars(digits, digits + 2, packed[i], 16).ptr == digits + 2;
  }
  RowSet set(rows);
  uLong size = divide_up(rows, 8);
  is_sound =
      is_sound &&
      uncompress(reinterpret_cast<Bytef*>(set.words().data()), &size, packed.data(), packed.size()) == Z_OK &&
      size == divide_up(rows, 8) && (rows % 64 == 0 || set.words().back() >> rows % 64 == 0);
  if (!is_sound) throw Error("a bitmap of rows cannot be read");
  return set;
}

}  // namespace nearglow
