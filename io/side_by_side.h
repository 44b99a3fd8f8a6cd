#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>

#include "io/binary_table.h"

namespace nearglow {

/// Fast path for interleaved columns of type `Stored`, as most binary files store x, y and z, or red, green
/// and blue. They are read a row at a time, at about memory bandwidth.
template <class Stored, std::size_t Width>
class SideBySide {
 public:
  /// Empty unless the `Width` columns are adjacent, in native byte order, and need no decoding besides
  /// scaling.
  static std::optional<SideBySide> find(const Table& table, std::span<const std::size_t> columns) {
    const auto* binary = dynamic_cast<const BinaryTable*>(&table.stored());
    if (binary == nullptr || columns.size() != Width || std::ranges::max(columns) >= binary->names().size())
      return std::nullopt;
    const BinaryColumn& first = binary->column(columns[0]);
    SideBySide found(*binary, columns[0]);
    for (std::size_t i = 0; i < Width; ++i) {
      const BinaryColumn& column = binary->column(columns[i]);
      if (column.type != type || column.bits || column.no_data || column.texts ||
          column.stride_bytes != first.stride_bytes ||
          column.offset_bytes != first.offset_bytes + i * sizeof(Stored)) {
        return std::nullopt;
      }
      found.is_scaled_ = found.is_scaled_ || column.scaling;
      found.scalings_[i] = column.scaling.value_or(Scaling{});
    }
    return found;
  }

  bool is_scaled() const { return is_scaled_; }

  /// Fills `out` with the stored values of the rows from `first` on.
  void copy(Row first, std::span<Stored> out) const {
    if (const BinaryColumn& lead = table_->column(first_column_);
        lead.stride_bytes == Width * sizeof(Stored)) {
      return table_->bytes().copy(lead.offset_bytes + first * lead.stride_bytes,
                                  {reinterpret_cast<char*>(out.data()), out.size_bytes()});
    }
    for_each_row(first, out,
                 [](const char* row, Stored* to) { std::memcpy(to, row, Width * sizeof(Stored)); });
  }

  /// As Table::read_numbers.
  void read_numbers(Row first, std::span<double> out) const {
    for_each_row(first, out, [scalings = scalings_](const char* row, double* to) {
      for (std::size_t i = 0; i < Width; ++i) {
        Stored stored;
        std::memcpy(&stored, row + i * sizeof stored, sizeof stored);
        to[i] = scalings[i].apply(stored);
      }
    });
  }

 private:
  using Kind = BinaryType::Kind;
  static constexpr BinaryType type{std::is_floating_point_v<Stored> ? Kind::floating
                                   : std::is_signed_v<Stored>       ? Kind::signed_integer
                                                                    : Kind::unsigned_integer,
                                   sizeof(Stored), std::endian::native};

  SideBySide(const BinaryTable& table, std::size_t first_column)
      : table_(&table), first_column_(first_column) {}

  template <class Number, class Convert>
  void for_each_row(Row first, std::span<Number> out, Convert convert) const {
    table_->for_each_run(
        first_column_, first, out.size() / Width, [&](const char* start, Row done, Row count) {
          const std::size_t stride_bytes = table_->column(first_column_).stride_bytes;
          const Convert convert_row = convert;  // A local copy, which the stores cannot alias.
          Number* const to = out.data() + done * Width;
          for (std::size_t row = 0; row < count; ++row) {
            convert_row(start + row * stride_bytes, to + row * Width);
          }
        });
  }

  const BinaryTable* table_;
  std::size_t first_column_;
  std::array<Scaling, Width> scalings_{};
  bool is_scaled_ = false;
};

}  // namespace nearglow
