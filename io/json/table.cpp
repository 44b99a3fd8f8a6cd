#include "io/json/table.h"

#include <charconv>
#include <cmath>

#include "dataset/column_names.h"
#include "dataset/number.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

template <class Integer>
Cell integer_cell(std::string_view digits) {
  Integer number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

double number_of(const JsonValue& value, const JsonColumn& column) {
  using enum JsonValue::Kind;
  if (column.axis) {
    const GeoPosition position(value);
    return *column.axis < position.count ? position.numbers[*column.axis] : not_a_number;
  }
  if (value.kind == boolean) return value.text == "true" ? 1 : 0;
  if (value.kind == number) return plain_number(value.text);
  return value.kind == string ? parse_number(value.text, '.').value_or(not_a_number) : not_a_number;
}

}  // namespace

std::vector<JsonColumn> json_columns(const JsonSchema& schema, JsonSchema::FieldId root, std::string name) {
  std::vector<JsonColumn> columns;
  for (std::vector<JsonColumn> pending{{std::move(name), root}}; !pending.empty();) {
    JsonColumn column = std::move(pending.back());
    pending.pop_back();
    const JsonSchema::Field& field = schema.fields()[column.field];
    if (!field.is_flattened()) {
      columns.push_back(std::move(column));
      continue;
    }
    for (std::size_t item = field.items.size(); item-- > 0;) {
      pending.push_back({item_name(column.name, item), field.items[item]});
    }
    for (std::size_t place = field.members.size(); place-- > 0;) {
      const JsonSchema::FieldId member = field.members[place];
      const std::string key = to_utf8(schema.fields()[member].key);
      pending.push_back({column.name.empty() ? key : column.name + '.' + key, member});
    }
  }
  return columns;
}

JsonTable::JsonTable(JsonIndex index, std::vector<JsonColumn> columns, CoordinateSystem system)
    : index_(std::move(index)), columns_(std::move(columns)), system_(std::move(system)) {
  require_column_count(columns_.size());
  for (const JsonColumn& column : columns_) {
    names_.push_back(column.name);
  }
  names_ = distinct_names(std::move(names_));
}

ColumnInfo JsonTable::info(std::size_t column) const {
  if (columns_[column].axis) return {.storage = ColumnInfo::Storage::float64, .has_nulls = true};
  return index_.schema().fields()[columns_[column].field].info();
}

std::vector<Row> JsonTable::batch_starts() const {
  // Records are long, so the usual units would leave threads idle.
  std::vector<Row> starts;
  for (Row row = 0; row < rows(); row += table_batch_rows) {
    starts.push_back(row);
  }
  starts.push_back(rows());
  return starts;
}

std::vector<std::size_t> JsonTable::coordinate_columns() const {
  std::vector<std::size_t> axes = all_columns();
  std::erase_if(axes, [&](std::size_t column) { return columns_[column].axis.value_or(3) >= 3; });
  return axes;
}

template <class Item, class Convert>
void JsonTable::read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                     const Convert& convert) const {
  if (out.empty()) return;
  const JsonSchema& schema = index_.schema();
  std::vector<char> entered(schema.fields().size());
  for (const std::size_t column : columns) {
    for (JsonSchema::FieldId field = columns_[column].field; field != 0;) {
      field = schema.fields()[field].parent;
      entered[field] = 1;
    }
  }
  const JsonValue absent;
  std::vector<const JsonValue*> found(entered.size());
  auto next = out.begin();
  index_.for_each_record(first, out.size() / columns.size(), [&](const JsonValue& record) {
    for (const std::size_t column : columns) {
      found[columns_[column].field] = &absent;
    }
    schema.find(record, entered, found);
    for (const std::size_t column : columns) {
      *next++ = convert(*found[columns_[column].field], column);
    }
  });
}

void JsonTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  read(columns, first, out, [&](const JsonValue& value, std::size_t column) -> Cell {
    const ColumnInfo kind = info(column);
    const bool is_nan = value.kind == JsonValue::Kind::number && value.text.ends_with('N');
    if (value.is_null() || is_nan) return {};
    if (kind.storage == ColumnInfo::Storage::text) return to_utf8(value.text);
    if (kind.holds_floats()) {
      const double number = number_of(value, columns_[column]);
      return std::isnan(number) ? Cell() : Cell(number);
    }
    if (value.is_container()) return {};
    if (kind.is_boolean) return std::uint64_t{value.text == "true"};
    return index_.schema().fields()[columns_[column].field].needs_unsigned()
               ? integer_cell<std::uint64_t>(value.text)
               : integer_cell<std::int64_t>(value.text);
  });
}

void JsonTable::read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const {
  read(columns, first, out, [&](const JsonValue& value, std::size_t column) {
    const bool is_word = value.kind == JsonValue::Kind::boolean && !info(column).is_boolean;
    return is_word ? not_a_number : number_of(value, columns_[column]);
  });
}

}  // namespace nearglow
