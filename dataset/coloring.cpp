#include "dataset/coloring.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <set>
#include <utility>

#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/code_scan.h"
#include "dataset/column_names.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

/// Categorical if there are a few repeated integers, or more of them that are 64-bit identifiers or have a
/// name such as "class".
bool looks_like_labels(const Table& table, std::size_t column) {
  if (table.info(column).is_on_request) return false;  // A gene's counts are amounts, however few.
  std::vector<ExactNumber> sample = exact_numbers(table, column, sample_rows(table));
  std::erase_if(sample, [](ExactNumber number) { return !std::isfinite(number.rounded); });
  if (!std::ranges::all_of(sample,
                           [](ExactNumber number) { return number.rounded == std::floor(number.rounded); }))
    return false;
  const std::size_t distinct = std::set(sample.begin(), sample.end()).size();
  bool has_clue = std::ranges::any_of(sample, [](ExactNumber number) { return number.remainder != 0; });
  const std::string plain = folded(table.names()[column]);
  for (const char* word : {"class", "label", "cluster", "categ", "group", "type", "leiden", "louvain"}) {
    has_clue = has_clue || plain.find(word) != std::string::npos;
  }
  if (plain.ends_with("_count") || plain.ends_with("counts")) return false;
  return has_clue ? distinct <= Coloring::last_code : distinct <= 20 && 2 * distinct <= sample.size();
}

/// See Coloring::origin.
double origin_for(std::vector<double> sample) {
  if (sample.empty()) return 0;
  std::ranges::sort(sample);
  const double median = sample[sample.size() / 2];
  const double spread = sample[sample.size() * 3 / 4] - sample[sample.size() / 4];
  return may_be_rounded(median) && spread < std::abs(median) * 0x1p-40 ? median : 0;
}

/// A column's numbers as a colour scale sees them: less the origin, and NaN if it cannot show them.
struct ScaleNumbers {
  std::size_t column = 0;
  bool logarithmic = false;
  double origin = 0;

  std::vector<double> offsets(const std::vector<ExactNumber>& exact) const {
    std::vector<double> numbers(exact.size());
    std::ranges::transform(exact, numbers.begin(),
                           [&](ExactNumber number) { return number.rounded - origin + number.remainder; });
    return numbers;
  }

  /// Calls `use(first row, numbers)` from many threads.
  template <class Use>
  void for_all(const TablePart& part, const Use& use) const {
    const Table& table = part.table;
    in_parallel(table.rows(), table_batch_rows, part.progress, [&](Row first, Row last) {
      std::vector<double> numbers(last - first);
      if (origin == 0) {
        table.read_numbers({&column, 1}, first, numbers);
      } else {
        numbers = offsets(exact_numbers(table, column, first, last));
      }
      for (double& number : numbers) {
        if (!std::isfinite(number) || (logarithmic && number <= 0)) number = NAN;
      }
      use(first, numbers);
    });
  }
};

/// Where numbers lie on a colouring's scale.
struct ScalePlaces {
  /// Values are halved so that their differences cannot overflow.
  double place(double value) const { return logarithmic ? std::log(value) : value / 2; }

  double share_of(double number) const {
    if (length > 0) return (place(number) - low) / length;
    return number < range.low ? 0 : number > range.high ? 1 : 0.5;
  }

  Range range;
  bool logarithmic;
  double low = place(range.low);
  double length = place(range.high) - low;
};

void widen_range(Range& range, Range more) {
  range = {std::min(range.low, more.low), std::max(range.high, more.high)};
}

constexpr Range no_range{HUGE_VAL, -HUGE_VAL};

Range range_within(const TablePart& part, const ScaleNumbers& column, Range fences) {
  Range all = no_range;
  std::mutex merging;
  column.for_all(part, [&](Row, const std::vector<double>& numbers) {
    Range some = no_range;
    for (const double number : numbers) {
      if (number >= fences.low && number <= fences.high) widen_range(some, {number, number});
    }
    const std::scoped_lock lock(merging);
    widen_range(all, some);
  });
  return all;
}

struct CodedNumbers {
  Row below = 0;
  Row above = 0;
  CodeCounts counts{};
};

CodedNumbers write_number_codes(const TablePart& part, std::span<std::uint8_t> all_codes,
                                const ScaleNumbers& column, Range range) {
  CodedNumbers all;
  std::mutex merging;
  column.for_all(part, [&](Row first, const std::vector<double>& numbers) {
    const ScalePlaces places{range, column.logarithmic};
    const std::span codes = all_codes.subspan(first, numbers.size());
    Row below = 0;
    Row above = 0;
    std::ranges::transform(numbers, codes.begin(), [&](double number) {
      below += number < places.range.low ? 1 : 0;
      above += number > places.range.high ? 1 : 0;
      const double code =
          std::min(std::max(places.share_of(number), 0.0), 1.0) * (Coloring::last_code + 0.999);
      return static_cast<std::uint8_t>(std::isnan(number) ? Coloring::missing_code : code);
    });
    CodeCounts counts{};
    count_codes(codes, counts);
    const std::scoped_lock lock(merging);
    all.below += below;
    all.above += above;
    add_counts(all.counts, counts);
  });
  return all;
}

/// The minimum and maximum without outliers. Empty if there are no usable numbers.
std::optional<Range> robust_range(const Table& table, const ScaleNumbers& column,
                                  const ProgressRange& progress) {
  const bool logarithmic = column.logarithmic;
  std::vector<double> sample = column.offsets(exact_numbers(table, column.column, sample_rows(table)));
  std::erase_if(sample,
                [&](double number) { return !std::isfinite(number) || (logarithmic && number <= 0); });
  if (logarithmic)
    std::ranges::transform(sample, sample.begin(), [](double number) { return std::log(number); });
  Range fences = sample.empty() ? Range{-HUGE_VAL, HUGE_VAL} : fences_of(std::move(sample));
  if (logarithmic) fences = {std::exp(fences.low), std::exp(fences.high)};

  Range all = no_range;
  for (const Range some : scan_table<range_within>(table, progress, column, fences)) {
    widen_range(all, some);
  }
  return all.low <= all.high ? std::optional(all) : std::nullopt;
}

/// With the column's name as the table spells it, and the range in the column's own numbers.
ColorRequest bound_to(const Table& table, std::size_t column, ColorRequest request) {
  request.column = table.names()[column];
  if (!request.range || !std::exchange(request.range_is_in_seconds, false)) return request;
  const std::optional<TimeType> time = table.info(column).time;
  if (!time) throw Error(excerpt(request.column) + " holds no times, so its range must be two numbers");
  request.range = {time->unit.ticks_at(request.range->low), time->unit.ticks_at(request.range->high)};
  return request;
}

}  // namespace

bool ColorRequest::read_range(std::string_view text) {
  std::vector<double> ends = parse_numbers(text, ",");
  const bool are_times = ends.empty();
  for (const std::string& part : are_times ? split(text, ",") : std::vector<std::string>()) {
    const std::optional<ParsedTime> time = parse_time(part);
    ends.push_back(time ? time->instant.as_seconds() : not_a_number);
  }
  if (ends.size() != 2 || !(ends[0] < ends[1])) return false;
  range = {ends[0], ends[1]};
  range_is_in_seconds = are_times;
  return true;
}

double Coloring::share_of(double number) const {
  return ScalePlaces{range, scale == ColorScale::logarithmic}.share_of(number);
}

void code_numbers(const Table& table, std::size_t column, Coloring& coloring, const ProgressRange& progress) {
  const bool logarithmic = coloring.scale == ColorScale::logarithmic;
  const ScaleNumbers numbers{column, logarithmic, coloring.origin};
  for (const CodedNumbers& part :
       code_table<write_number_codes>(table, coloring, progress, numbers, coloring.range)) {
    coloring.below += part.below;
    coloring.above += part.above;
    add_counts(coloring.totals, part.counts);
  }
  if (const Row missing = coloring.totals[Coloring::missing_code]; missing > 0)
    coloring.categories.push_back(
        {"", logarithmic ? "missing or ≤ 0" : "missing", missing, Coloring::missing_code});
}

bool has_numeric_categories(const ColumnSample& sample, const ColumnInfo& info) {
  // The sample may have missed every value of a sparse column.
  return sample.texts == 0 && (!sample.numbers.empty() || info.storage != ColumnInfo::Storage::text);
}

Coloring color_by(const Table& table, const ColorRequest& request, const ProgressRange& whole,
                  const OwnColors& own_colors) {
  const std::size_t column = column_named(table.names(), request.column);
  const std::string& name = table.names()[column];
  const ColumnInfo info = table.info(column);
  // A sample of a gene costs nearly as much as this scan, which runs on all threads and fills its cache.
  if (info.is_on_request) scan_table<range_within>(table, whole.part(0, 0.9), ScaleNumbers{column}, no_range);
  const ProgressRange progress = whole.part(info.is_on_request ? 0.9 : 0, 1);
  const ColumnSample sample = sample_column(table, column);
  const bool is_numeric = sample.holds_numbers() || sample.texts == 0;
  const bool has_labels =
      !is_numeric || info.is_boolean || info.categories || looks_like_labels(table, column);
  const bool shows_labels = has_labels && (!request.range || sample.numbers.empty());

  Coloring coloring{
      .request = bound_to(table, column, request),
      .scale = request.scale.value_or(shows_labels ? ColorScale::categories : ColorScale::linear),
      .column = info};
  if (coloring.scale == ColorScale::categories) {
    coloring.categories =
        code_categories(table, column, has_numeric_categories(sample, info), coloring, progress);
    for (const Category& category : coloring.categories) {
      coloring.totals.at(category.code) = category.count;
    }
    take_own_colors(coloring, table, own_colors);
    return coloring;
  }

  const bool logarithmic = coloring.scale == ColorScale::logarithmic;
  if (logarithmic && request.range && request.range->low <= 0)
    throw UsageError("a logarithmic range must start above 0");
  if (!logarithmic && !request.range && !info.holds_floats() && !info.time)
    coloring.origin = origin_for(sample.numbers);
  const ScaleNumbers numbers{column, logarithmic, coloring.origin};
  const std::optional<Range> range =
      request.range ? coloring.request.range : robust_range(table, numbers, progress.part(0, 0.5));
  if (!range)
    throw Error(
        fmt::format("{} has no numbers{} to colour by", excerpt(name), logarithmic ? " above 0" : ""));
  coloring.range = *range;
  code_numbers(table, column, coloring, progress.part(0.5, 1));
  return coloring;
}

}  // namespace nearglow
