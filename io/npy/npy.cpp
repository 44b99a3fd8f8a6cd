// NumPy's .npy: a magic string, a version, a Python dictionary that describes the array, and its items.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "io/binary_table.h"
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

std::size_t count_of(std::span<const PythonLiteral> dimensions) {
  std::size_t count = 1;
  for (const PythonLiteral& dimension : dimensions) {
    count = product(count, leading_count(dimension.text));
  }
  return count;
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
    throw Error("it holds pickled Python objects, which are never loaded. Save numbers");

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

/// `count` copies of `item` with stride `step_bytes`, each named `prefix` plus its index.
Item repeated(const Item& item, const std::string& prefix, std::size_t count, std::size_t step_bytes) {
  require_columns(product(count, item.columns.size()));
  Item all{{}, product(count, item.size_bytes)};
  for (std::size_t i = 0; i < count && !item.columns.empty(); ++i) {
    append(item, prefix + std::to_string(i), i * step_bytes, all.columns);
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
      const std::size_t count = shape.text.empty() ? count_of(shape.items) : leading_count(shape.text);
      item = repeated(item, name + '_', count, item.size_bytes);
      name.clear();
    }
    append(item, name, record.size_bytes, record.columns);
    record.size_bytes = product(record.size_bytes + item.size_bytes, 1);
  }
  return record;
}

/// The dictionary's text, and where it ends. The array's data follows it at once.
std::pair<std::string, std::size_t> header_of(const FileBytes& file) {
  constexpr std::size_t version_at = 6;
  constexpr std::size_t length_at = 8;
  const auto byte = [&](std::size_t at) -> std::size_t {
    if (at >= file.size()) throw Error(fmt::format("it ends at byte {}, within its header", file.size()));
    return static_cast<unsigned char>(file.read(at, 1).view.front());
  };
  const std::size_t version = byte(version_at);
  if (version < 1 || version > 3) throw Error(fmt::format("it is NPY version {}; 1 to 3 are known", version));
  const std::size_t start = length_at + (version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t at = start; at-- > length_at;) {
    length = length << 8 | byte(at);
  }
  byte(start + length - 1);
  if (length > max_line_bytes) throw Error("its header is longer than " + format_bytes(max_line_bytes));
  return {std::string(file.read(start, length).view), start + length};
}

}  // namespace

Contents read_npy(const SharedBytes& bytes, const LoadOptions& /*options*/,
                  const ProgressRange& /*progress*/) {
  const auto [header, data_offset] = header_of(*bytes);
  const PythonLiteral array = parse_python_literal(header);
  const Item item = item_of(array.at("descr"));
  if (item.size_bytes == 0) throw Error("its items have no size");

  // The last dimension of an unstructured array gives the columns. The others are flattened into rows.
  const std::span<const PythonLiteral> shape = array.at("shape").items;
  const bool has_columns = shape.size() > 1 && array.at("descr").kind != PythonLiteral::Kind::list;
  const std::size_t width = has_columns ? count_of(shape.last(1)) : 1;
  const Row rows = count_of(shape.first(shape.size() - (has_columns ? 1 : 0)));

  const std::size_t promised_bytes = product(product(rows, width), item.size_bytes);
  if (promised_bytes > bytes->size() - data_offset) {
    throw Error(fmt::format("it is cut short: its header promises {} in {}, and {} follow",
                            counted(rows, "row"), counted(promised_bytes, "byte"),
                            format_count(bytes->size() - data_offset)));
  }

  const bool by_column = array.at("fortran_order").text == "True";
  const std::size_t step_bytes = product(by_column ? rows : 1, item.size_bytes);
  std::vector<BinaryColumn> columns =
      has_columns ? repeated(item, "", width, step_bytes).columns : item.columns;
  for (BinaryColumn& column : columns) {
    column.offset_bytes += data_offset;
    column.stride_bytes = (by_column ? 1 : width) * item.size_bytes;
  }
  Contents contents{"NPY"};
  note_trailing_bytes(*bytes, data_offset + promised_bytes, contents.notes);
  contents.table = std::make_shared<BinaryTable>(bytes, std::move(columns), rows);
  return contents;
}

}  // namespace nearglow
