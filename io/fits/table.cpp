#include "io/fits/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/binary_table.h"
#include "io/limits.h"

namespace nearglow {
namespace {

/// What FITS means by a stored cell, where a BinaryTable cannot say it.
struct Decoding {
  enum class Kind { none, logical, text, offset };

  Kind kind = Kind::none;
  double zero = 0;  ///< FITS stores an unsigned integer as a signed one with this offset.

  Cell decoded(Cell stored) const {
    if (auto* text = std::get_if<std::string>(&stored)) {
      text->erase(std::min(text->find('\0'), text->size()));
      text->erase(text->find_last_not_of(' ') + 1);
    } else if (const auto* byte = std::get_if<std::uint64_t>(&stored)) {
      if (kind == Kind::offset) return static_cast<std::int64_t>(*byte) + static_cast<std::int64_t>(zero);
      return *byte == 'T' || *byte == 'F' ? Cell(std::uint64_t{*byte == 'T'}) : Cell();
    } else if (const auto* number = std::get_if<std::int64_t>(&stored)) {
      if (zero == 0x1p63) return static_cast<std::uint64_t>(*number) + (std::uint64_t{1} << 63);
      return *number + static_cast<std::int64_t>(zero);
    }
    return stored;
  }
};

double number_in_cell(const Cell& cell) {
  if (const auto* text = std::get_if<std::string>(&cell))
    return parse_number(*text, '.').value_or(not_a_number);
  if (const auto* number = std::get_if<std::int64_t>(&cell)) return static_cast<double>(*number);
  const auto* number = std::get_if<std::uint64_t>(&cell);
  return number != nullptr ? static_cast<double>(*number) : not_a_number;
}

class FitsTable final : public BinaryTable {
 public:
  FitsTable(SharedBytes file, std::vector<BinaryColumn> columns, std::vector<Decoding> decodings, Row rows)
      : BinaryTable(std::move(file), std::move(columns), rows), decodings_(std::move(decodings)) {}

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    BinaryTable::read_cells(columns, first, out);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const Decoding& decoding = decodings_[columns[i % columns.size()]];
      if (decoding.kind != Decoding::Kind::none) out[i] = decoding.decoded(std::move(out[i]));
    }
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    BinaryTable::read_numbers(columns, first, out);
    std::vector<Cell> cells;
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      if (decodings_[columns[slot]].kind == Decoding::Kind::none) continue;
      cells.resize(out.size() / columns.size());
      read_cells(columns.subspan(slot, 1), first, cells);
      for (std::size_t row = 0; row < cells.size(); ++row) {
        out[row * columns.size() + slot] = number_in_cell(cells[row]);
      }
    }
  }

 private:
  std::vector<Decoding> decodings_;
};

/// The type of a field's values, or of each half of a complex number or a descriptor.
BinaryType stored_type(const FitsField& field) {
  using enum BinaryType::Kind;
  static const std::map<char, BinaryType> types{
      {'L', {unsigned_integer, 1}}, {'X', {unsigned_integer, 1}}, {'B', {unsigned_integer, 1}},
      {'I', {signed_integer, 2}},   {'J', {signed_integer, 4}},   {'K', {signed_integer, 8}},
      {'E', {floating, 4}},         {'D', {floating, 8}},         {'C', {floating, 4}},
      {'M', {floating, 8}},         {'P', {unsigned_integer, 4}}, {'Q', {unsigned_integer, 8}},
      {'A', {narrow_text, 1}}};
  const auto found = types.find(field.type);
  if (found == types.end()) throw Error("column " + excerpt(field.name) + " has an unknown type");
  return {found->second.kind, found->second.size_bytes, std::endian::big};
}

/// The bytes of each string in a field of text.
std::uint64_t bytes_per_string(const FitsField& field) {
  return field.string_bytes > 0 && field.repeat % field.string_bytes == 0 ? field.string_bytes : field.repeat;
}

/// How many numbers, bits or strings a field has in each row.
std::uint64_t items_in_field(const FitsField& field) {
  return field.type == 'A' ? field.repeat / std::max<std::uint64_t>(bytes_per_string(field), 1)
                           : field.repeat;
}

/// IDL and TOPCAT can store a table by columns: as one row, with a vector for each. Returns the length that
/// most of those share, or 0 for a usual table.
Row length_of_stored_columns(const FitsUnit& unit) {
  constexpr std::uint64_t widest_position = 3;
  std::map<std::uint64_t, int> fields_of_length;
  for (const FitsField& field : unit.fields) {
    if (items_in_field(field) > widest_position && field.type != 'X')
      ++fields_of_length[items_in_field(field)];
  }
  const auto usual = std::ranges::max_element(fields_of_length, {}, [](auto pair) { return pair.second; });
  const bool is_most = usual != fields_of_length.end() &&
                       usual->second > std::max<std::ptrdiff_t>(std::ssize(unit.fields) / 2, 1);
  return unit.rows == 1 && is_most ? usual->first : 0;
}

/// By the standard TNULL is a stored value, but for unsigned integers astropy gives the value after TZERO.
/// Read the other way, either would be an arbitrary number from the middle of the range.
Cell stored_null(const FitsField& field, std::int64_t null, const BinaryType& type) {
  if (field.type == 'B') return static_cast<std::uint64_t>(null);
  const std::uint64_t half = std::uint64_t{1} << (8 * type.size_bytes - 1);
  const bool is_unsigned = field.scale == 1 && field.zero == static_cast<double>(half);
  const auto value = static_cast<std::uint64_t>(null);
  return is_unsigned && null >= 0 && value != half - 1 ? static_cast<std::int64_t>(value - half) : null;
}

/// Gathers the columns of one field after another.
struct FitsColumns {
  const FitsUnit& unit;
  Row vector_rows;  ///< Not 0 if each field of the one row is a whole column.
  std::size_t row_offset = 0;
  std::vector<BinaryColumn> columns;
  std::vector<Decoding> decodings;
  std::vector<std::string> left_out;

  /// Sets what TSCAL, TZERO and TNULL say.
  static Decoding describe_number(const FitsField& field, BinaryColumn& column) {
    const bool is_integer = column.type.kind != BinaryType::Kind::floating;
    if (is_integer && field.null) column.no_data = stored_null(field, *field.null, column.type);
    if (field.scale == 1 && field.zero == 0) return {};
    const bool is_whole = field.type == 'K'
                              ? field.zero == 0x1p63
                              : std::abs(field.zero) < 0x1p53 && field.zero == std::floor(field.zero);
    if (is_integer && field.scale == 1 && is_whole) return {Decoding::Kind::offset, field.zero};
    column.scaling =
        is_integer ? Scaling::fixed_point(field.scale, field.zero) : Scaling{field.scale, field.zero};
    return {};
  }

  void add(const FitsField& field) {
    const bool is_complex = field.type == 'C' || field.type == 'M';
    const bool is_descriptor = field.type == 'P' || field.type == 'Q';
    BinaryColumn column{.type = stored_type(field),
                        .offset_bytes = unit.data_offset + row_offset,
                        .stride_bytes = unit.row_bytes};
    std::uint64_t count = items_in_field(field);
    std::size_t item_bytes = column.type.size_bytes * (is_complex || is_descriptor ? 2 : 1);
    const std::uint64_t units = field.type == 'X' ? count / 8 + (count % 8 > 0 ? 1 : 0) : field.repeat;
    if (units > (unit.row_bytes - row_offset) / item_bytes)
      throw Error("column " + excerpt(field.name) + " does not fit in the table's rows");
    row_offset += units * item_bytes;

    Decoding decoding;
    if (field.type == 'A') {
      item_bytes = column.type.size_bytes = bytes_per_string(field);
      decoding.kind = Decoding::Kind::text;
    } else if (field.type == 'L' || field.type == 'X') {
      column.info.is_boolean = true;
      if (field.type == 'L') decoding.kind = Decoding::Kind::logical;
    } else if (!is_descriptor) {
      decoding = describe_number(field, column);
    }
    if (vector_rows > 0 ? count != vector_rows || field.type == 'X' : count > max_list_columns)
      return left_out.push_back(field.name);
    if (vector_rows > 0) {
      column.stride_bytes = item_bytes;
      count = 1;
    }

    const auto add_part = [&](std::string name, std::size_t offset_bytes) {
      columns.push_back(column);
      columns.back().name = std::move(name);
      columns.back().offset_bytes += offset_bytes;
      decodings.push_back(decoding);
    };
    for (std::size_t item = 0; item < count; ++item) {
      const std::string name = count == 1 ? field.name : item_name(field.name, item);
      if (field.type == 'X') column.bits = BitField{7 - static_cast<int>(item % 8)};
      const std::size_t offset_bytes = field.type == 'X' ? item / 8 : item * item_bytes;
      add_part(name + (is_complex ? ".real" : is_descriptor ? ".length" : ""), offset_bytes);
      if (is_complex) add_part(name + ".imag", offset_bytes + column.type.size_bytes);
    }
    require_column_count(columns.size());
  }
};

}  // namespace

std::shared_ptr<const Table> fits_table(const SharedBytes& file, const FitsUnit& unit,
                                        std::vector<std::string>& notes) {
  require_room(unit.rows, "row", unit.row_bytes, file->size() - unit.data_offset);
  FitsColumns found{unit, length_of_stored_columns(unit)};
  for (const FitsField& field : unit.fields) {
    found.add(field);
  }
  if (found.row_offset != unit.row_bytes) {
    throw Error(fmt::format("its header is faulty: the table's columns take {}, and its rows {}",
                            counted(found.row_offset, "byte"), format_count(unit.row_bytes)));
  }
  const bool is_by_column = found.vector_rows > 0;
  if (is_by_column)
    notes.push_back("its table is one row of vectors, which were taken as columns of " +
                    counted(found.vector_rows, "row"));
  if (!found.left_out.empty()) {
    notes.push_back(printable(
        fmt::format("left out {}: {}",
                    is_by_column ? "the fields of another length" : "the vectors of more than 4,096 values",
                    listed(found.left_out))));
  }
  const Row rows = is_by_column ? found.vector_rows : unit.row_bytes == 0 ? 0 : unit.rows;
  return std::make_shared<FitsTable>(file, std::move(found.columns), std::move(found.decodings), rows);
}

}  // namespace nearglow
