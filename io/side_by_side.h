#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>

#include "core/point_set.h"
#include "io/stored_column.h"

namespace nearglow {

/// Fast path for interleaved columns of type `Stored`, as most binary files store x, y and z, or red, green
/// and blue. They are read a row at a time, at about memory bandwidth.
template <class Stored, std::size_t Width>
class SideBySide {
 public:
  /// For the `rows` of `table`. Empty unless the `Width` columns are adjacent in one file, in native byte
  /// order, and need no decoding besides scaling.
  static std::optional<SideBySide> find(const Table& table, std::span<const std::size_t> columns,
                                        RowRange rows) {
    const auto start = columns.size() == Width ? stored_cell(table, columns[0], rows.first) : std::nullopt;
    if (!start || rows.count > start->table->rows() - start->row) return std::nullopt;
    const BinaryColumn& first = start->table->column(start->column);
    SideBySide found(*start);
    for (std::size_t i = 0; i < Width; ++i) {
      const std::optional<StoredCell> cell = stored_cell(table, columns[i], rows.first);
      if (!cell || cell->table != start->table) return std::nullopt;
      const BinaryColumn& column = cell->table->column(cell->column);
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

  /// Fills `out` with the stored values of those rows.
  void copy(std::span<Stored> out) const {
    if (const BinaryColumn& lead = start_.table->column(start_.column);
        lead.stride_bytes == Width * sizeof(Stored)) {
      return start_.table->bytes().copy(lead.offset_bytes + start_.row * lead.stride_bytes,
                                        {reinterpret_cast<char*>(out.data()), out.size_bytes()});
    }
    for_each_row(out, [](const char* row, Stored* to) { std::memcpy(to, row, Width * sizeof(Stored)); });
  }

  /// As Table::read_numbers.
  void read_numbers(std::span<double> out) const {
    for_each_row(out, [scalings = scalings_](const char* row, double* to) {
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

  explicit SideBySide(const StoredCell& start) : start_(start) {}

  template <class Number, class Convert>
  void for_each_row(std::span<Number> out, Convert convert) const {
    start_.table->for_each_run(
        start_.column, start_.row, out.size() / Width, [&](const char* start, Row done, Row count) {
          const std::size_t stride_bytes = start_.table->column(start_.column).stride_bytes;
          const Convert convert_row = convert;  // A local copy, which the stores cannot alias.
          Number* const to = out.data() + done * Width;
          for (std::size_t row = 0; row < count; ++row) {
            convert_row(start + row * stride_bytes, to + row * Width);
          }
        });
  }

  StoredCell start_;
  std::array<Scaling, Width> scalings_{};
  bool is_scaled_ = false;
};

}  // namespace nearglow
