#include "io/binary_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

using Kind = BinaryType::Kind;

/// An IEEE 754 binary16 number.
struct Half {
  std::uint16_t bits;

  float value() const {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const std::uint32_t sign = (bits & 0x8000U) << 16;
    const std::uint32_t widened = sign | magnitude << 13;
    if (magnitude >= 0x7C00) return std::bit_cast<float>(widened | 0x7F800000);  // Infinite or NaN.
    return std::bit_cast<float>(widened) * 0x1p112F;  // Moves the exponent's bias, for subnormals too.
  }
};

/// Loads a stored value, converted to the matching alternative of Cell.
template <class Stored>
auto load(const char* address, std::endian order) {
  Stored stored;
  if (order == std::endian::native) {
    std::memcpy(&stored, address, sizeof stored);
  } else {
    std::array<char, sizeof stored> swapped;
    std::reverse_copy(address, address + sizeof stored, swapped.begin());
    std::memcpy(&stored, swapped.data(), sizeof stored);
  }
  if constexpr (std::is_same_v<Stored, Half>) {
    return stored.value();
  } else if constexpr (std::is_integral_v<Stored>) {
    return std::conditional_t<std::is_signed_v<Stored>, std::int64_t, std::uint64_t>{stored};
  } else {
    return static_cast<std::conditional_t<std::is_same_v<Stored, float>, float, double>>(stored);
  }
}

template <class... Stored, class Function>
bool with_size(std::size_t size_bytes, const Function& function) {
  return ((sizeof(Stored) == size_bytes && (function(Stored{}), true)) || ...);
}

/// Calls `function` with a value of the C++ type that stores `type`. False if there is no such number type.
template <class Function>
bool with_number_type(const BinaryType& type, const Function& function) {
  switch (type.kind) {
    case Kind::signed_integer:
      return with_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(type.size_bytes, function);
    case Kind::unsigned_integer:
      return with_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(type.size_bytes, function);
    case Kind::floating:
      return with_size<Half, float, double, long double>(type.size_bytes, function);
    default:
      return false;
  }
}

bool is_text(const BinaryType& type) {
  return type.kind == Kind::narrow_text || type.kind == Kind::utf32_text;
}

std::string load_text(const char* address, const BinaryType& type) {
  const std::string_view bytes(address, type.size_bytes);
  std::string text = type.kind == Kind::utf32_text ? utf32_to_utf8(bytes, type.order) : to_utf8(bytes);
  text.erase(text.find_last_not_of('\0') + 1);
  return text;
}

std::uint64_t load_bits(const char* address, BitField bits) {
  return static_cast<unsigned char>(*address) >> bits.lowest & ((1U << bits.count) - 1);
}

Cell look_up_text(const char* address, const BinaryColumn& column) {
  const double index = number_at(address, column.type);
  if (!(index >= 0 && index < static_cast<double>(column.texts->size()))) return {};
  return to_utf8((*column.texts)[static_cast<std::size_t>(index)]);
}

Cell load_cell(const char* address, const BinaryColumn& column) {
  if (is_text(column.type)) return load_text(address, column.type);
  if (column.bits) return load_bits(address, *column.bits);
  if (column.texts) return look_up_text(address, column);
  Cell cell;
  with_number_type(column.type, [&]<class Stored>(Stored) {
    const auto number = load<Stored>(address, column.type.order);
    if (Cell(number) == column.no_data || Cell(number) == column.other_no_data) return;
    cell = column.scaling ? Cell(column.scaling->apply(static_cast<double>(number))) : Cell(number);
  });
  return cell;
}

bool fits(const BinaryColumn& column, Row rows, std::size_t file_bytes) {
  if (rows == 0) return true;
  if (column.offset_bytes > file_bytes || column.type.size_bytes > file_bytes - column.offset_bytes)
    return false;
  const std::size_t room_bytes = file_bytes - column.offset_bytes - column.type.size_bytes;
  return rows - 1 <= room_bytes / std::max<std::size_t>(column.stride_bytes, 1);
}

}  // namespace

void load_cells(const char* address, const BinaryColumn& column, std::span<Cell> out, std::size_t step) {
  for (std::size_t row = 0; row * step < out.size(); ++row) {
    out[row * step] = load_cell(address + row * column.stride_bytes, column);
  }
}

void load_numbers(const char* address, const BinaryColumn& column, std::span<double> out, std::size_t step) {
  const auto fill = [&, stride_bytes = column.stride_bytes](const auto number_in) {
    for (std::size_t row = 0; row * step < out.size(); ++row) {
      out[row * step] = number_in(address + row * stride_bytes);
    }
  };
  if (is_text(column.type) || column.texts) {
    return fill([&](const char* at) {
      return parse_number(text_of(load_cell(at, column)), '.').value_or(not_a_number);
    });
  }
  if (column.bits) {
    return fill([bits = *column.bits](const char* at) { return static_cast<double>(load_bits(at, bits)); });
  }
  with_number_type(column.type, [&, order = column.type.order]<class Stored>(Stored) {
    const auto stored = [order](const char* at) { return static_cast<double>(load<Stored>(at, order)); };
    if (!column.scaling && !column.no_data) return fill(stored);
    using Number = decltype(load<Stored>(address, order));
    const auto marker = [](const std::optional<Cell>& cell) {
      return cell ? std::get_if<Number>(&*cell) : nullptr;
    };
    fill([order, one = marker(column.no_data), other = marker(column.other_no_data),
          scaling = column.scaling.value_or(Scaling{})](const char* at) {
      const Number number = load<Stored>(at, order);
      const bool is_missing = (one != nullptr && number == *one) || (other != nullptr && number == *other);
      return is_missing ? not_a_number : scaling.apply(static_cast<double>(number));
    });
  });
}

Scaling Scaling::fixed_point(double scale, double offset) {
  // Small enough that a few rounding errors cannot pass for a whole number, and that the sums stay exact.
  const auto is_whole = [](double number, double most) {
    return std::abs(number) <= most && std::abs(number - std::round(number)) <= std::abs(number) * 0x1p-51;
  };
  constexpr int most_decimals = 12;
  double power = 1;
  for (int decimals = 0; decimals <= most_decimals; ++decimals, power *= 10) {
    if (is_whole(scale * power, 1e6) && is_whole(offset * power, 1e14))
      return {std::round(scale * power), std::round(offset * power), power, decimals};
  }
  return {scale, offset};
}

bool BinaryType::is_readable() const {
  return is_text(*this) || with_number_type(*this, [](auto) {});
}

double number_at(const char* address, const BinaryType& type) {
  double number = not_a_number;
  with_number_type(
      type, [&]<class Stored>(Stored) { number = static_cast<double>(load<Stored>(address, type.order)); });
  return number;
}

Cell cell_at(const char* address, const BinaryType& type) {
  return load_cell(address, {.type = type});
}

BinaryTable::BinaryTable(SharedBytes bytes, std::vector<BinaryColumn> columns, Row rows)
    : bytes_(std::move(bytes)), columns_(std::move(columns)), rows_(rows) {
  for (const BinaryColumn& column : columns_) {
    if (!column.type.is_readable()) throw Error("column " + excerpt(column.name) + " has an unknown type");
    if (!fits(column, rows, bytes_->size())) throw Error("it ends within column " + excerpt(column.name));
    names_.push_back(column.name);
  }
  names_ = distinct_names(std::move(names_));
  find_records();
}

void BinaryTable::find_records() {
  std::vector<std::size_t> order(columns_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return columns_[index].offset_bytes; });
  record_starts_.resize(columns_.size());
  const BinaryColumn* first = nullptr;
  for (const std::size_t index : order) {
    const BinaryColumn& column = columns_[index];
    if (first == nullptr || column.stride_bytes != first->stride_bytes ||
        column.offset_bytes - first->offset_bytes + column.type.size_bytes > column.stride_bytes)
      first = &column;
    record_starts_[index] = first->offset_bytes;
  }
}

ColumnInfo info_of(const BinaryColumn& stored) {
  using enum ColumnInfo::Storage;
  ColumnInfo info = stored.info;
  if (is_text(stored.type) || stored.texts) {
    info.storage = text;
  } else if (stored.scaling) {
    info.storage = float64;
    info.decimals = stored.scaling->decimals;
  } else {
    info.storage = stored.type.kind != Kind::floating ? integer
                   : stored.type.size_bytes <= 4      ? float32
                                                      : float64;
  }
  return info;
}

template <class Item, class Load>
void BinaryTable::read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                       const Load& load) const {
  const std::size_t width = columns.size();
  for (std::size_t begin = 0, end = 1; begin < width; begin = end++) {
    const BinaryColumn& lead = columns_[columns[begin]];
    while (end < width && record_starts_[columns[end]] == record_starts_[columns[begin]] &&
           columns_[columns[end]].stride_bytes == lead.stride_bytes) {
      ++end;
    }
    // One value of a very wide record, such as a gene's, is not worth reading the record from a disk.
    constexpr std::size_t wide_bytes = 32 << 10;
    if (end - begin == 1 && lead.stride_bytes >= wide_bytes && is_on_disk()) {
      for (Row row = 0; row < out.size() / width; ++row) {
        const HeldBytes value =
            bytes_->read(lead.offset_bytes + (first + row) * lead.stride_bytes, lead.type.size_bytes);
        load(value.view.data(), lead, out.subspan(row * width + begin, 1), width);
      }
      continue;
    }
    for_each_run(columns[begin], first, out.size() / width, [&](const char* address, Row done, Row count) {
      for (std::size_t slot = begin; slot < end; ++slot) {
        const BinaryColumn& column = columns_[columns[slot]];
        load(address + static_cast<std::ptrdiff_t>(column.offset_bytes - lead.offset_bytes), column,
             out.subspan(done * width + slot, count * width - slot), width);
      }
    });
  }
}

void BinaryTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  read(columns, first, out, load_cells);
}

void BinaryTable::read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const {
  read(columns, first, out, load_numbers);
}

}  // namespace nearglow
