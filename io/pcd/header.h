#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/binary_table.h"

namespace nearglow {

struct PcdField {
  std::string name;
  BinaryType type;
  std::size_t count = 1;

  bool is_padding() const { return name == "_"; }
  std::size_t size_bytes() const { return count * type.size_bytes; }
};

struct PcdHeader {
  enum class Encoding { ascii, binary, binary_compressed };

  std::vector<PcdField> fields;
  Row points = 0;
  Encoding encoding = Encoding::ascii;
  std::size_t data_offset = 0;
};

bool starts_like_pcd(std::string_view head);

/// Reads any version. Where an old one omits a field's layout, it is one float32. Throws an Error if invalid.
PcdHeader parse_pcd_header(std::string_view file);

}  // namespace nearglow
