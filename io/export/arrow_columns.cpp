#include "io/export/arrow_columns.h"

#include <arrow/array/builder_binary.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <cmath>

#include "dataset/cells.h"
#include "dataset/sharded_table.h"
#include "io/export/copied_arrays.h"

namespace nearglow {
namespace {

/// `value_at` gives an optional, which is empty for a null.
template <class Stored, class ValueAt>
SharedArray fixed_width_array(const SharedType& type, std::size_t rows, const ValueAt& value_at) {
  std::vector<Stored> values(rows);
  std::vector<std::uint8_t> validity((rows + 7) / 8, 0xFF);
  std::int64_t nulls = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (const auto value = value_at(row)) {
      values[row] = static_cast<Stored>(*value);
    } else {
      validity[row / 8] ^= 1U << row % 8;
      ++nulls;
    }
  }
  return arrow::MakeArray(
      arrow::ArrayData::Make(type, static_cast<std::int64_t>(rows),
                             {nulls > 0 ? arrow::Buffer::FromVector(std::move(validity)) : nullptr,
                              arrow::Buffer::FromVector(std::move(values))},
                             nulls));
}

template <class Float>
SharedArray float_array(const SharedType& type, const BatchColumn& values) {
  return fixed_width_array<Float>(type, values.numbers.size(), [&](std::size_t row) {
    const bool is_null = !values.cells.empty() && std::holds_alternative<std::monostate>(values.cells[row]);
    return is_null ? std::nullopt : std::optional(values.numbers[row]);
  });
}

SharedArray text_array(const BatchColumn& values) {
  arrow::StringBuilder builder(arrow::system_memory_pool());
  for (const Cell& cell : values.cells) {
    const auto* text = std::get_if<std::string>(&cell);
    require_written(text != nullptr ? builder.Append(*text) : builder.AppendNull());
  }
  return written(builder.Finish());
}

arrow::TimeUnit::type arrow_unit(const TimeUnit& unit) {
  return unit.per == 1           ? arrow::TimeUnit::SECOND
         : unit.per == 1'000     ? arrow::TimeUnit::MILLI
         : unit.per == 1'000'000 ? arrow::TimeUnit::MICRO
                                 : arrow::TimeUnit::NANO;
}

/// `ticks_at` gives days for a date, and otherwise multiples of 1 / `per` seconds.
template <class TicksAt>
SharedArray time_array(const TimeType& time, std::size_t rows, const TicksAt& ticks_at) {
  if (time.kind == TimeType::Kind::date)
    return fixed_width_array<std::int32_t>(arrow::date32(), rows, ticks_at);
  const SharedType type = time.kind == TimeType::Kind::time_of_day
                              ? arrow::time64(arrow_unit(time.unit))
                              : arrow::timestamp(arrow_unit(time.unit), time.is_utc ? "UTC" : "");
  return fixed_width_array<std::int64_t>(type, rows, ticks_at);
}

SharedArray parsed_time_array(const TimeType& time, const BatchColumn& values) {
  return time_array(time, values.cells.size(), [&](std::size_t row) -> std::optional<std::int64_t> {
    const std::optional<ParsedTime> parsed = parse_time(text_of(values.cells[row]));
    if (!parsed) return std::nullopt;
    const auto [seconds, nanoseconds] = parsed->instant;
    return seconds * time.unit.per / time.unit.seconds + nanoseconds / (1'000'000'000 / time.unit.per);
  });
}

/// Whether Parquet's times can hold a column of ticks: days in 32 bits, or milliseconds or less in 64.
bool fits_time_type(const ColumnType& type, const TimeUnit& unit, bool is_date) {
  const double most = std::max(-static_cast<double>(type.lowest), static_cast<double>(type.highest));
  if (is_date) return unit.seconds_at(most) < 0x1p30 * day_seconds;
  return unit.months == 0 &&
         ((unit.per > 1 && unit.seconds == 1) || most * static_cast<double>(unit.seconds) < 0x1p52);
}

SharedArray integer_array(const BatchColumn& values, const ColumnInfo& info, const ColumnType& type) {
  const std::size_t rows = values.numbers.size();
  const auto times = [&](std::int64_t factor) {
    return [&values, factor](std::size_t row) {
      const std::optional<std::uint64_t> integer = integer_at(values, row);
      return integer ? std::optional(*integer * factor) : std::nullopt;
    };
  };
  if (info.duration && fits_time_type(type, *info.duration, false))
    return fixed_width_array<std::int64_t>(arrow::duration(arrow_unit(*info.duration)), rows,
                                           times(info.duration->seconds));
  const bool is_date = info.time && info.time->kind == TimeType::Kind::date;
  if (!info.time || !fits_time_type(type, info.time->unit, is_date))
    return fixed_width_array<std::uint64_t>(type.highest > INT64_MAX ? arrow::uint64() : arrow::int64(), rows,
                                            times(1));
  if (!is_date) return time_array(*info.time, rows, times(info.time->unit.seconds));
  return time_array(*info.time, rows, [&, unit = info.time->unit](std::size_t row) {
    const double days = std::round(unit.seconds_at(values.numbers[row]) / day_seconds);
    return std::isnan(days) ? std::nullopt : std::optional(days);
  });
}

SharedArray built_array(BatchColumn& values, const ExportBatches::Column& column, const ColumnType& type) {
  if (type.time) return parsed_time_array(*type.time, values);
  convert(values, column, type.kind);
  if (type.kind == ColumnType::text) return text_array(values);
  if (type.kind == ColumnType::integer) return integer_array(values, column.info, type);
  return type.kind == ColumnType::float32 ? float_array<float>(arrow::float32(), values)
                                          : float_array<double>(arrow::float64(), values);
}

}  // namespace

ArrowColumns::ArrowColumns(const ExportBatches& batches, const std::vector<ColumnType>& types) {
  const auto copied = std::make_shared<const CopiedArrays>(table_of_files(batches.table()));
  const GeoColumns* geo = copied->geo();
  // By the export's column, which the row's number starts. A geometry that is a struct has none, and comes
  // last.
  std::vector<std::string> sources = batches.table().names();
  sources.insert(sources.begin(), "");
  for (const std::string& name : geo != nullptr ? geo->names : std::vector<std::string>()) {
    if (std::ranges::count(sources, name) == 0) sources.push_back(name);
  }

  ExportBatch empty{.columns = std::vector<BatchColumn>(types.size())};
  arrow::FieldVector fields;
  for (std::size_t column = 0; column < sources.size(); ++column) {
    if (column > 0 && copied->has(sources[column])) {
      builders_.emplace_back(
          [copied, name = sources[column]](ExportBatch& batch) { return copied->take(name, batch.rows); });
    } else {
      ColumnType type = types[column];
      if (batches.table().is_typed()) type.time.reset();  // Its writer chose text.
      wanted_.push_back(column);
      builders_.emplace_back([&batches, column, type](ExportBatch& batch) {
        return built_array(batch.columns[column], batches.columns()[column], type);
      });
    }
    fields.push_back(arrow::field(column < types.size() ? batches.names()[column] : sources[column],
                                  builders_.back()(empty)->type()));
  }
  schema_ = arrow::schema(std::move(fields), geo != nullptr ? geo->for_subset : nullptr);
}

std::shared_ptr<arrow::RecordBatch> ArrowColumns::records_of(ExportBatch& batch) const {
  arrow::ArrayVector arrays;
  for (const auto& build : builders_) {
    arrays.push_back(build(batch));
  }
  return arrow::RecordBatch::Make(schema_, static_cast<std::int64_t>(batch.rows.size()), std::move(arrays));
}

}  // namespace nearglow
