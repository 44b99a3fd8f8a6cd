#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "dataset/table.h"
#include "io/bytes/file_bytes.h"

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
  /// If set, a stored integer is an index into these. Any other is a missing value.
  std::shared_ptr<const std::vector<std::string_view>> texts;
  std::optional<Cell> other_no_data;  ///< Only beside the first.
};

/// The number stored at `address`. `type` must be a readable type of number.
double number_at(const char* address, const BinaryType& type);

/// The value stored at `address`. `type` must be readable.
Cell cell_at(const char* address, const BinaryType& type);

/// These two write a column's values, starting at `address`, to `out` with stride `step`.
void load_cells(const char* address, const BinaryColumn& column, std::span<Cell> out, std::size_t step);
void load_numbers(const char* address, const BinaryColumn& column, std::span<double> out, std::size_t step);

/// A column's `info`, completed by its type.
ColumnInfo info_of(const BinaryColumn& stored);

/// The table for every format with fixed-size values, whether row-major or column-major.
class BinaryTable : public Table {
 public:
  /// Throws an Error if a column's type is not readable or its rows do not all lie within `bytes`.
  BinaryTable(SharedBytes bytes, std::vector<BinaryColumn> columns, Row rows);

  Row rows() const override { return rows_; }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override { return info_of(columns_[column]); }
  bool is_on_disk() const override { return bytes_->disk().has_value(); }
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  const FileBytes& bytes() const { return *bytes_; }
  const BinaryColumn& column(std::size_t index) const { return columns_[index]; }

  /// Calls `use(address, done, count)` on consecutive runs of the `rows` rows from `first` on. `address` is
  /// that of the column's value in the first of `count` rows, and `done` rows came before. The other columns
  /// of the same record may be read from there too.
  template <class Use>
  void for_each_run(std::size_t column, Row first, Row rows, const Use& use) const {
    const std::size_t stride_bytes = columns_[column].stride_bytes;
    const std::size_t start = record_starts_[column];
    const Row step = std::max<Row>(read_step_bytes / std::max<std::size_t>(stride_bytes, 1), 1);
    for (Row done = 0; done < rows; done += step) {
      const Row count = std::min(step, rows - done);
      const HeldBytes records = bytes_->read(start + (first + done) * stride_bytes, count * stride_bytes);
      use(records.view.data() + (columns_[column].offset_bytes - start), done, count);
    }
  }

 private:
  void find_records();

  template <class Item, class Load>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out, const Load& load) const;

  SharedBytes bytes_;
  std::vector<BinaryColumn> columns_;
  /// For each column, the offset of the first that it is interleaved with. Whole records are read, so that
  /// one read serves all of their columns.
  std::vector<std::size_t> record_starts_;
  std::vector<std::string> names_;
  Row rows_;
};

}  // namespace nearglow
