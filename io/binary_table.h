#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "dataset/table.h"

namespace nearglow {

/// How one value is stored. Text is padded with zeros to its size.
struct BinaryType {
  enum class Kind { signed_integer, unsigned_integer, floating, narrow_text, utf32_text };

  Kind kind = Kind::floating;
  std::size_t size_bytes = 4;
  std::endian order = std::endian::little;

  /// Text of any size, integers of 1, 2, 4 and 8 bytes, and floats of 2, 4 and 8 or a long double's size.
  bool is_readable() const;

  bool operator==(const BinaryType&) const = default;
};

struct Scaling {
  double scale = 1;
  double offset = 0;
  double divisor = 1;
  std::optional<int> decimals;  ///< If the real values have a fixed number of them.

  /// For stored integers. If the scale and the offset are short decimals, such as 0.01, the result works on
  /// whole numbers and divides last, so that each value is the double nearest to its decimal.
  static Scaling fixed_point(double scale, double offset);

  /// The real value of a stored number.
  double apply(double stored) const { return (stored * scale + offset) / divisor; }
};

/// Some bits of a one-byte unsigned integer.
struct BitField {
  int lowest = 0;
  int count = 1;
};

/// A strided column of fixed-size values in a file, at any alignment.
struct BinaryColumn {
  std::string name;  ///< May be empty or repeated.
  BinaryType type;
  std::size_t offset_bytes = 0;  ///< Of row 0, from the start of the file.
  std::size_t stride_bytes = 0;
  std::optional<Scaling> scaling;
  std::optional<BitField> bits;
  std::optional<Cell> no_data;  ///< The stored value, before scaling, that stands for a missing one.
  ColumnInfo info;              ///< What the type alone does not say.
  /// If set, a stored integer is an index into these, which lie in the file. Any other is a missing value.
  std::shared_ptr<const std::vector<std::string_view>> texts;
};

/// The number stored at `address`. `type` must be a readable type of number.
double number_at(const char* address, const BinaryType& type);

/// The value stored at `address`. `type` must be readable.
Cell cell_at(const char* address, const BinaryType& type);

/// The table for every format with fixed-size values, whether row-major or column-major.
class BinaryTable : public Table {
 public:
  /// Throws an Error if a column's type is not readable or its rows do not all lie within `bytes`.
  BinaryTable(Buffer<char> bytes, std::vector<BinaryColumn> columns, Row rows);

  Row rows() const override { return rows_; }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override;
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  const BinaryColumn& column(std::size_t index) const { return columns_[index]; }
  const char* address(const BinaryColumn& column, Row row) const {
    return bytes_.data() + column.offset_bytes + row * column.stride_bytes;
  }

 private:
  Buffer<char> bytes_;
  std::vector<BinaryColumn> columns_;
  std::vector<std::string> names_;
  Row rows_;
};

}  // namespace nearglow
