#include "io/arrow/cells.h"

#include <arrow/array.h>
#include <arrow/scalar.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dataset/number.h"
#include "io/binary_table.h"
#include "io/encoding.h"

namespace nearglow {
namespace {

using Kind = BinaryType::Kind;

/// Empty unless the values are fixed-width numbers or time ticks.
std::optional<BinaryType> stored_type_of(const arrow::DataType& type) {
  const auto of_kind = [&](Kind kind) {
    return BinaryType{kind, static_cast<std::size_t>(type.byte_width()), std::endian::native};
  };
  const arrow::Type::type id = type.id();
  if (arrow::is_floating(id)) return of_kind(Kind::floating);
  if (arrow::is_unsigned_integer(id)) return of_kind(Kind::unsigned_integer);
  if (arrow::is_signed_integer(id) || arrow::is_temporal(id) || id == arrow::Type::DURATION) {
    return of_kind(Kind::signed_integer);
  }
  return std::nullopt;
}

const char* first_value(const arrow::Array& array, const BinaryType& type) {
  return array.data()->GetValues<char>(1, array.offset() * static_cast<std::int64_t>(type.size_bytes));
}

/// A list as "[1, 2]" with only its first items, a struct as "{a: 1}", and anything else as Arrow prints it.
// NOLINTNEXTLINE(misc-no-recursion): Arrow has limited the depth of the type.
std::string printed(const arrow::Result<std::shared_ptr<arrow::Scalar>>& value) {
  constexpr std::int64_t most_items = 100;
  if (!value.ok() || !(*value)->is_valid) return "null";
  const arrow::Scalar* scalar = value->get();
  std::string parts;
  if (const auto* list = dynamic_cast<const arrow::BaseListScalar*>(scalar)) {
    for (std::int64_t i = 0; i < std::min(list->value->length(), most_items); ++i) {
      parts += (i == 0 ? "" : ", ") + printed(list->value->GetScalar(i));
    }
    return '[' + parts + (list->value->length() > most_items ? ", ...]" : "]");
  }
  if (const auto* record = dynamic_cast<const arrow::StructScalar*>(scalar)) {
    for (int i = 0; i < record->type->num_fields(); ++i) {
      parts += (i == 0 ? "" : ", ") + record->type->field(i)->name() + ": " + printed(record->value[i]);
    }
    return '{' + parts + '}';
  }
  const auto* coded = dynamic_cast<const arrow::DictionaryScalar*>(scalar);
  return coded != nullptr ? printed(coded->GetEncodedValue()) : scalar->ToString();
}

/// For the types that are not stored as numbers.
double converted_number(const arrow::Array& array, std::int64_t index) {
  const auto parsed = [](std::string_view text) { return parse_number(text, '.').value_or(not_a_number); };
  switch (array.type_id()) {
    case arrow::Type::BOOL:
      return static_cast<const arrow::BooleanArray&>(array).Value(index) ? 1 : 0;
    case arrow::Type::DECIMAL32:
      return parsed(static_cast<const arrow::Decimal32Array&>(array).FormatValue(index));
    case arrow::Type::DECIMAL64:
      return parsed(static_cast<const arrow::Decimal64Array&>(array).FormatValue(index));
    case arrow::Type::DECIMAL128:
      return parsed(static_cast<const arrow::Decimal128Array&>(array).FormatValue(index));
    case arrow::Type::DECIMAL256:
      return parsed(static_cast<const arrow::Decimal256Array&>(array).FormatValue(index));
    default:
      return parsed(bytes_at(array, index).value_or(""));
  }
}

template <class Type>
TimeUnit unit_of(const arrow::DataType& type) {
  constexpr std::array<std::int64_t, 4> ticks_per_second{1, 1'000, 1'000'000, 1'000'000'000};
  return {.per = ticks_per_second.at(static_cast<const Type&>(type).unit())};
}

std::optional<TimeType> time_type_of(const arrow::DataType& type) {
  using enum TimeType::Kind;
  switch (type.id()) {
    case arrow::Type::DATE32:
      return TimeType{.kind = date, .unit = {.seconds = day_seconds}};
    case arrow::Type::DATE64:
      return TimeType{.kind = date, .unit = {.per = 1'000}};
    case arrow::Type::TIME32:
    case arrow::Type::TIME64:
      return TimeType{.kind = time_of_day, .unit = unit_of<arrow::TimeType>(type)};
    case arrow::Type::TIMESTAMP:
      return TimeType{timestamp, !static_cast<const arrow::TimestampType&>(type).timezone().empty(),
                      unit_of<arrow::TimestampType>(type)};
    default:
      return std::nullopt;
  }
}

}  // namespace

ColumnInfo info_of(const arrow::DataType& type) {
  using enum ColumnInfo::Storage;
  const arrow::Type::type id = type.id();
  ColumnInfo info{.is_boolean = id == arrow::Type::BOOL, .time = time_type_of(type), .has_nulls = true};
  if (arrow::is_integer(id)) info.storage = integer;
  if (arrow::is_floating(id)) info.storage = id == arrow::Type::DOUBLE ? float64 : float32;
  if (id == arrow::Type::DURATION) info.duration = unit_of<arrow::DurationType>(type);
  if (arrow::is_decimal(id))
    info.decimals = std::clamp(static_cast<const arrow::DecimalType&>(type).scale(), 0, 17);
  return info;
}

Cell cell_at(const arrow::Array& array, std::int64_t index) {
  if (arrow::is_numeric(array.type_id())) {
    const BinaryType type = stored_type_of(*array.type()).value();
    return cell_at(first_value(array, type) + index * type.size_bytes, type);
  }
  const std::optional<std::string_view> bytes = bytes_at(array, index);
  if (!bytes) return to_utf8(printed(array.GetScalar(index)));
  // Old writers do not mark their text as such.
  const bool is_plain = std::ranges::all_of(*bytes, [](char c) { return c >= ' ' && c <= '~'; });
  const bool is_text = arrow::is_string(array.type_id()) || array.type_id() == arrow::Type::STRING_VIEW;
  if (is_text || is_plain) return to_utf8(*bytes);
  return fmt::format("{:02x}", fmt::join(std::as_bytes(std::span(*bytes)), ""));
}

void numbers_at(const arrow::Array& array, std::span<const std::int64_t> indices, std::span<double> out,
                std::size_t step) {
  const auto fill = [&](const auto number_in) {
    for (std::size_t i = 0; i < indices.size(); ++i) {
      out[i * step] = indices[i] == no_index ? not_a_number : number_in(indices[i]);
    }
  };
  if (array.type_id() == arrow::Type::DOUBLE) {
    fill([values = array.data()->GetValues<double>(1)](std::int64_t index) { return values[index]; });
  } else if (array.type_id() == arrow::Type::FLOAT) {
    fill([values = array.data()->GetValues<float>(1)](std::int64_t index) { return double{values[index]}; });
  } else if (const std::optional<BinaryType> type = stored_type_of(*array.type())) {
    fill([&, values = first_value(array, *type)](std::int64_t index) {
      return number_at(values + index * type->size_bytes, *type);
    });
  } else {
    fill([&](std::int64_t index) { return converted_number(array, index); });
  }
}

std::optional<std::string_view> bytes_at(const arrow::Array& array, std::int64_t index) {
  switch (array.type_id()) {
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return static_cast<const arrow::BinaryArray&>(array).GetView(index);
    case arrow::Type::LARGE_STRING:
    case arrow::Type::LARGE_BINARY:
      return static_cast<const arrow::LargeBinaryArray&>(array).GetView(index);
    case arrow::Type::STRING_VIEW:
    case arrow::Type::BINARY_VIEW:
      return static_cast<const arrow::BinaryViewArray&>(array).GetView(index);
    case arrow::Type::FIXED_SIZE_BINARY:
      return static_cast<const arrow::FixedSizeBinaryArray&>(array).GetView(index);
    default:
      return std::nullopt;
  }
}

}  // namespace nearglow
