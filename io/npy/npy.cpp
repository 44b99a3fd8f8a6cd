// NumPy's .npy: a magic string, a version, a Python dictionary that describes the array, and its items.

#include "io/npy/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <numeric>

#include "core/text.h"
#include "io/formats.h"
#include "io/limits.h"
#include "io/npy/python_literal.h"
#include "io/trailing_bytes.h"

namespace nearglow {
namespace {

using Kind = BinaryType::Kind;

/// One item of the array. Its columns' offsets are from the item's start.
struct Item {
  std::vector<BinaryColumn> columns;
  std::size_t size_bytes = 0;
};

/// Counts stay below this, so that adding two cannot overflow.
constexpr std::size_t largest_count = std::numeric_limits<std::size_t>::max() / 2;

std::size_t product(std::size_t a, std::size_t b) {
  if (b != 0 && a > largest_count / b) throw Error("its header promises more data than any file can hold");
  return a * b;
}

/// The number that `text` starts with. A unit may follow it, or Python 2's L.
std::size_t leading_count(std::string_view text) {
  std::size_t count = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), count).ec != std::errc{}) {
    throw Error(fmt::format("its header has {} where a size belongs", excerpt(text)));
  }
  return product(count, 1);
}

std::vector<std::uint64_t> shape_in(const PythonLiteral& tuple) {
  std::vector<std::uint64_t> shape(tuple.items.size());
  std::ranges::transform(tuple.items, shape.begin(), leading_count, &PythonLiteral::text);
  return shape;
}

std::size_t count_of(std::span<const std::uint64_t> dimensions) {
  return std::accumulate(dimensions.begin(), dimensions.end(), std::size_t{1}, product);
}

void require_columns(std::size_t count) {
  if (count <= max_columns) return;
  throw Error(fmt::format("it has {}, and the limit is {}. If each column is a point, transpose the array",
                          counted(count, "column"), format_count(max_columns)));
}

/// Reads the unit at the end of "<M8[ns]" or "<m8[10s]". Empty if there is none, or it is below a nanosecond.
std::optional<TimeUnit> time_unit_of(std::string_view code) {
  static const std::map<std::string_view, TimeUnit> units{{"Y]", {.months = 12}},
                                                          {"M]", {.months = 1}},
                                                          {"W]", {7 * day_seconds}},
                                                          {"D]", {day_seconds}},
                                                          {"h]", {3600}},
                                                          {"m]", {60}},
                                                          {"s]", {1}},
                                                          {"ms]", {1, 1'000}},
                                                          {"us]", {1, 1'000'000}},
                                                          {"ns]", {1, 1'000'000'000}}};
  code.remove_prefix(code.find('[') + 1);
  std::int32_t multiple = 1;
  const char* const name = std::from_chars(code.data(), code.data() + code.size(), multiple).ptr;
  const auto found = units.find(code.substr(name - code.data()));
  if (found == units.end() || multiple < 1) return std::nullopt;
  TimeUnit unit = found->second;
  (unit.months > 0 ? unit.months : unit.seconds) *= multiple;
  return unit;
}

/// Makes a column of integers one of times or durations.
Item with_time(Item item, std::string_view code, bool is_duration) {
  BinaryColumn& column = item.columns.front();
  column.no_data = INT64_MIN;  // NaT.
  const std::optional<TimeUnit> unit = time_unit_of(code);
  if (is_duration) {
    column.info.duration = unit;
  } else if (unit) {
    const bool is_date = unit->months > 0 || (unit->per == 1 && unit->seconds % day_seconds == 0);
    column.info.time = {.kind = is_date ? TimeType::Kind::date : TimeType::Kind::timestamp, .unit = *unit};
  }
  return item;
}

/// Reads a type such as "<f4", "|S12" or "<M8[ns]".
Item plain_item(std::string_view code) {
  std::string_view rest = code;
  const std::endian order = code.starts_with('>') ? std::endian::big : std::endian::little;
  if (code.find_first_of("<>|=") == 0) rest.remove_prefix(1);
  if (rest.starts_with('O'))
    throw PickledArray("it holds pickled Python objects, which are never loaded. Save numbers");

  const auto unknown = [&] { return Error("its header has the unknown type " + excerpt(code)); };
  if (rest.size() < 2) throw unknown();
  const std::size_t size = leading_count(rest.substr(1));
  const auto single = [&](Kind kind, std::size_t size_bytes) {
    const BinaryType type{kind, size_bytes, order};
    if (!type.is_readable()) throw unknown();
    return Item{{{.type = type}}, size_bytes};
  };
  switch (rest.front()) {
    case 'f':
      return single(Kind::floating, size);
    case 'i':
      return single(Kind::signed_integer, size);
    case 'm':
    case 'M':
      return with_time(single(Kind::signed_integer, size), rest, /*is_duration=*/rest.front() == 'm');
    case 'u':
    case 'b': {
      Item item = single(Kind::unsigned_integer, size);
      item.columns.front().info.is_boolean = rest.front() == 'b';
      return item;
    }
    case 'S':
      return single(Kind::narrow_text, size);
    case 'U':
      return single(Kind::utf32_text, product(size, 4));
    case 'V':
      return {{}, size};
    case 'c': {
      const BinaryType part = single(Kind::floating, size / 2).columns.front().type;
      return {{{"real", part, 0}, {"imag", part, size / 2}}, size};
    }
    default:
      throw unknown();
  }
}

/// Adds the columns of `item` to `columns`, at `offset_bytes` and with `prefix` before their names.
void append(const Item& item, const std::string& prefix, std::size_t offset_bytes,
            std::vector<BinaryColumn>& columns) {
  constexpr std::size_t longest_name_bytes = 256;  // A sub-array repeats its name for every column.
  require_columns(columns.size() + item.columns.size());
  for (BinaryColumn column : item.columns) {
    column.name = prefix.empty() || column.name.empty() ? prefix + column.name : prefix + '.' + column.name;
    if (column.name.size() > longest_name_bytes)
      throw Error("the name " + excerpt(column.name) + " is too long");
    column.offset_bytes += offset_bytes;
    columns.push_back(std::move(column));
  }
}

/// `count` copies of `item`, each named `prefix` plus its index.
Item repeated(const Item& item, const std::string& prefix, std::size_t count) {
  require_columns(product(count, item.columns.size()));
  Item all{{}, product(count, item.size_bytes)};
  for (std::size_t i = 0; i < count && !item.columns.empty(); ++i) {
    append(item, prefix + std::to_string(i), i * item.size_bytes, all.columns);
  }
  return all;
}

/// Reads a type's code, or a list of fields: (name, type) or (name, type, shape).
// NOLINTNEXTLINE(misc-no-recursion): the header's parser has limited the depth.
Item item_of(const PythonLiteral& description) {
  if (description.kind != PythonLiteral::Kind::list) return plain_item(description.text);
  Item record;
  for (const PythonLiteral& field : description.items) {
    if (field.items.size() < 2) throw Error("its header has a field without a name and a type");
    const PythonLiteral& label = field.items[0];  // A name, or (title, name).
    std::string name = label.items.empty() ? label.text : label.items.back().text;
    Item item = item_of(field.items[1]);
    if (field.items.size() > 2) {
      const PythonLiteral& shape = field.items[2];
      const std::size_t count = shape.text.empty() ? count_of(shape_in(shape)) : leading_count(shape.text);
      item = repeated(item, name + '_', count);
      name.clear();
    }
    append(item, name, record.size_bytes, record.columns);
    record.size_bytes = product(record.size_bytes + item.size_bytes, 1);
  }
  return record;
}

constexpr std::size_t version_at = 6;
constexpr std::size_t length_at = 8;

std::size_t dictionary_offset(std::string_view start) {
  return length_at + (start[version_at] == 1 ? 2 : 4);
}

[[noreturn]] void fail_within_header(std::size_t file_bytes) {
  throw Error(fmt::format("it ends at byte {}, within its header", file_bytes));
}

}  // namespace

std::size_t npy_data_offset(std::string_view start) {
  const auto byte = [&](std::size_t at) -> std::size_t {
    if (at >= start.size()) fail_within_header(start.size());
    return static_cast<unsigned char>(start[at]);
  };
  const std::size_t version = byte(version_at);
  if (version < 1 || version > 3) throw Error(fmt::format("it is NPY version {}; 1 to 3 are known", version));
  std::size_t length = 0;
  for (std::size_t at = dictionary_offset(start); at-- > length_at;) {
    length = length << 8 | byte(at);
  }
  return dictionary_offset(start) + length;
}

NpyArray read_npy_header(const FileBytes& file) {
  const std::size_t data_offset = npy_data_offset(file.read(0, 12).view);
  if (data_offset > file.size()) fail_within_header(file.size());
  if (data_offset > max_line_bytes) throw Error("its header is longer than " + format_bytes(max_line_bytes));
  const HeldBytes header = file.read(0, data_offset);
  const PythonLiteral array = parse_python_literal(header.view.substr(dictionary_offset(header.view)));
  Item item = item_of(array.at("descr"));
  return {.fields = std::move(item.columns),
          .item_bytes = item.size_bytes,
          .shape = shape_in(array.at("shape")),
          .is_structured = array.at("descr").kind == PythonLiteral::Kind::list,
          .is_by_column = array.at("fortran_order").text == "True",
          .data_offset = data_offset};
}

std::uint64_t fortran_index(std::uint64_t index, std::span<const std::uint64_t> shape) {
  std::uint64_t place = 0;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    place = place * shape[axis] + index % shape[axis];
    index /= shape[axis];
  }
  return place;
}

std::vector<BinaryColumn> NpyArray::columns(std::size_t row_rank) const {
  const auto column_shape = std::span(shape).subspan(row_rank);
  const std::size_t width = count_of(column_shape);
  const Row rows = count_of(std::span(shape).first(row_rank));
  require_columns(product(width, fields.size()));
  std::vector<BinaryColumn> all;
  for (std::size_t i = 0; i < width && !fields.empty(); ++i) {
    const std::size_t items_before = is_by_column ? fortran_index(i, column_shape) * rows : i;
    append({fields}, column_shape.empty() ? "" : std::to_string(i), data_offset + items_before * item_bytes,
           all);
  }
  for (BinaryColumn& column : all) {
    column.stride_bytes = (is_by_column ? 1 : width) * item_bytes;
  }
  return all;
}

std::size_t NpyArray::checked_end(std::size_t row_rank, std::size_t file_bytes) const {
  const std::size_t promised_bytes = product(count_of(shape), item_bytes);
  if (promised_bytes <= file_bytes - data_offset) return data_offset + promised_bytes;
  throw Error(fmt::format("it is cut short: its header promises {} in {}, and {} follow",
                          counted(count_of(std::span(shape).first(row_rank)), "row"),
                          counted(promised_bytes, "byte"), format_count(file_bytes - data_offset)));
}

Contents read_npy(const SharedBytes& bytes, const LoadOptions& /*options*/,
                  const ProgressRange& /*progress*/) {
  const NpyArray array = read_npy_header(*bytes);
  if (array.item_bytes == 0) throw Error("its items have no size");
  // The last dimension of an unstructured array gives the columns. The others are flattened into rows.
  const std::size_t row_rank = array.shape.size() - (array.shape.size() > 1 && !array.is_structured ? 1 : 0);
  Contents contents{"NPY"};
  note_trailing_bytes(*bytes, array.checked_end(row_rank, bytes->size()), contents.notes);
  contents.table = std::make_shared<BinaryTable>(bytes, array.columns(row_rank),
                                                 count_of(std::span(array.shape).first(row_rank)));
  if (row_rank > 1 && !array.is_by_column && contents.table->rows() > 0)
    contents.stacked_frames = array.shape.front();
  return contents;
}

}  // namespace nearglow
