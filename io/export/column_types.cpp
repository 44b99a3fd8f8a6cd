#include "io/export/column_types.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "dataset/cells.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// The typed value of a cell in a text file's numeric column.
Cell parsed_cell(const Cell& cell, double number) {
  const auto& text = std::get<std::string>(cell);
  if (std::optional<Cell> integer = integer_in(text)) return *integer;
  if (!std::isnan(number) && plain_number(text) == number && !is_code(text)) return number;
  return is_missing(text) ? Cell() : cell;
}

/// Infers a column's type from the values seen so far.
class TypeInference {
 public:
  void add(const BatchColumn& values, const ExportBatches::Column& column) {
    if (values.cells.empty()) {
      const auto [least, greatest] = std::ranges::minmax(values.numbers);
      add_cell(static_cast<std::int64_t>(least));
      add_cell(static_cast<std::int64_t>(greatest));
    }
    const bool has_labels = column.info.storage == ColumnInfo::Storage::text && !column.parses_numbers;
    if (!has_labels) type_.labels.reset();
    if (has_labels && column.info.has_nulls) kinds_ |= texts;
    for (std::size_t row = 0; row < values.cells.size(); ++row) {
      const Cell& cell = values.cells[row];
      column.parses_numbers ? add_cell(parsed_cell(cell, values.numbers[row])) : add_cell(cell);
      if (type_.labels) add_label(text_of(cell));
      if (column.info.is_inferred && column.info.time && !is_missing_cell(cell, column.info))
        add_time(parse_time(text_of(cell)));
    }
  }

  void add_cell(const Cell& cell) {
    if (const auto* number = std::get_if<std::int64_t>(&cell)) {
      type_.lowest = std::min(type_.lowest, *number);
      type_.highest = std::max<std::uint64_t>(type_.highest, std::max<std::int64_t>(*number, 0));
    }
    if (const auto* number = std::get_if<std::uint64_t>(&cell))
      type_.highest = std::max(type_.highest, *number);
    constexpr std::array<unsigned, std::variant_size_v<Cell>> bits{0,      integers, integers,
                                                                   floats, doubles,  texts};
    kinds_ |= bits[cell.index()];
    type_.has_missing |= std::holds_alternative<std::monostate>(cell);
  }

  void add(const TypeInference& other) {
    type_.has_missing |= other.type_.has_missing;
    type_.lowest = std::min(type_.lowest, other.type_.lowest);
    type_.highest = std::max(type_.highest, other.type_.highest);
    kinds_ |= other.kinds_;
    times_ |= other.times_;
    if (!other.type_.labels) return type_.labels.reset();
    for (const std::string& label : *other.type_.labels) {
      add_label(label);
    }
  }

  ColumnType type() const {
    ColumnType type = type_;
    const bool spans_both_signs = type.lowest < 0 && type.highest > INT64_MAX;
    const bool would_round = (kinds_ & (floats | doubles)) != 0 && !type.fits_float64();
    type.kind = (kinds_ & texts) != 0 || spans_both_signs || would_round ? ColumnType::text
                : kinds_ == integers                                     ? ColumnType::integer
                : kinds_ == floats                                       ? ColumnType::float32
                                                                         : ColumnType::float64;
    type.time = time_type();
    return type;
  }

 private:
  enum KindBit : unsigned { integers = 1, floats = 2, doubles = 4, texts = 8 };
  enum TimeBit : unsigned {
    dates = 1,
    local_times = 2,
    zoned_times = 4,
    clocks = 8,
    no_times = 16,
    nanoseconds = 32,
    far_years = 64
  };

  void add_label(const std::string& label) {
    constexpr std::size_t most_labels = 4096;
    if (type_.labels && type_.labels->insert(label).second && type_.labels->size() > most_labels)
      type_.labels.reset();
  }

  void add_time(const std::optional<ParsedTime>& time) {
    using enum TimeType::Kind;
    times_ |= !time                       ? no_times
              : time->kind == date        ? dates
              : time->kind == time_of_day ? clocks
              : time->has_zone            ? zoned_times
                                          : local_times;
    if (time && time->instant.nanoseconds % 1000 != 0) times_ |= nanoseconds;
    if (time && std::abs(time->instant.seconds) >= INT64_MAX / 1'000'000'000) times_ |= far_years;
  }

  std::optional<TimeType> time_type() const {
    using enum TimeType::Kind;
    const bool is_fine = (times_ & nanoseconds) != 0;
    if (is_fine && (times_ & far_years) != 0) return std::nullopt;
    const TimeUnit unit{.per = is_fine ? 1'000'000'000 : 1'000'000};
    switch (times_ & ~(nanoseconds | far_years)) {
      case dates:
        return TimeType{.kind = date, .unit = {.seconds = day_seconds}};
      case local_times:
      case local_times | dates:
        return TimeType{.kind = timestamp, .unit = unit};
      case zoned_times:
        return TimeType{.kind = timestamp, .is_utc = true, .unit = unit};
      case clocks:
        return TimeType{.kind = time_of_day, .unit = unit};
      default:
        return std::nullopt;
    }
  }

  ColumnType type_{.labels = std::set<std::string>()};
  unsigned kinds_ = 0;
  unsigned times_ = 0;
};

/// The greatest member, or 0.
Row last_member(const RowSet& rows) {
  const Row count = rows.count();
  return count > 0 ? rows.members_at({count - 1}).front() : 0;
}

}  // namespace

std::vector<ColumnType> column_types(const ExportBatches& batches, const ProgressRange& progress) {
  const std::vector<ExportBatches::Column>& columns = batches.columns();
  std::vector<TypeInference> all(columns.size());
  all.front().add_cell(last_member(batches.rows()));
  std::vector<std::size_t> scanned;
  for (std::size_t column = 1; column < columns.size(); ++column) {
    const ColumnInfo& info = columns[column].info;
    if (info.holds_floats()) {
      all[column].add_cell(info.storage == ColumnInfo::Storage::float32 ? Cell(0.0F) : Cell(0.0));
    } else {
      scanned.push_back(column);
    }
  }
  const auto scan = [&](const ExportBatch& batch) {
    std::vector<TypeInference> seen(scanned.size());
    for (std::size_t slot = 0; slot < scanned.size(); ++slot) {
      seen[slot].add(batch.columns[scanned[slot]], columns[scanned[slot]]);
    }
    return [&, seen = std::move(seen)] {
      for (std::size_t slot = 0; slot < scanned.size(); ++slot) {
        all[scanned[slot]].add(seen[slot]);
      }
    };
  };
  if (!scanned.empty()) batches.for_each_batch(scanned, progress, scan);

  std::vector<ColumnType> types(all.size());
  std::ranges::transform(all, types.begin(), &TypeInference::type);
  return types;
}

void convert(BatchColumn& values, const ExportBatches::Column& column, ColumnType::Kind kind) {
  if (kind == ColumnType::text && values.cells.empty())
    values.cells.assign(values.numbers.begin(), values.numbers.end());
  for (std::size_t row = 0; row < values.cells.size(); ++row) {
    Cell& cell = values.cells[row];
    if (kind != ColumnType::text) {
      if (column.parses_numbers) cell = parsed_cell(cell, values.numbers[row]);
    } else if (!std::holds_alternative<std::monostate>(cell) && !std::holds_alternative<std::string>(cell)) {
      cell = text_of(cell);
    }
  }
}

}  // namespace nearglow
