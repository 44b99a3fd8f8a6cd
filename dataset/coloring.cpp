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
  const Table& table;
  std::size_t column;
  bool logarithmic;
  double origin;

  std::vector<double> offsets(const std::vector<ExactNumber>& exact) const {
    std::vector<double> numbers(exact.size());
    std::ranges::transform(exact, numbers.begin(),
                           [&](ExactNumber number) { return number.rounded - origin + number.remainder; });
    return numbers;
  }

  /// Calls `use(first row, numbers)` from many threads.
  template <class Use>
  void for_all(const ProgressRange& progress, const Use& use) const {
    in_parallel(table.rows(), table_batch_rows, progress, [&](Row first, Row last) {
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
  explicit ScalePlaces(const Coloring& coloring)
      : range(coloring.range), logarithmic(coloring.scale == ColorScale::logarithmic) {}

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

/// The minimum and maximum without outliers. Empty if there are no usable numbers.
std::optional<Range> robust_range(const ScaleNumbers& column, const ProgressRange& progress) {
  const bool logarithmic = column.logarithmic;
  std::vector<double> sample =
      column.offsets(exact_numbers(column.table, column.column, sample_rows(column.table)));
  std::erase_if(sample,
                [&](double number) { return !std::isfinite(number) || (logarithmic && number <= 0); });
  if (logarithmic)
    std::ranges::transform(sample, sample.begin(), [](double number) { return std::log(number); });
  Range fences = sample.empty() ? Range{-HUGE_VAL, HUGE_VAL} : fences_of(std::move(sample));
  if (logarithmic) fences = {std::exp(fences.low), std::exp(fences.high)};

  const auto widen = [](Range& range, double low, double high) {
    range = {std::min(range.low, low), std::max(range.high, high)};
  };
  Range all{HUGE_VAL, -HUGE_VAL};
  std::mutex merging;
  column.for_all(progress, [&](Row, const std::vector<double>& numbers) {
    Range some{HUGE_VAL, -HUGE_VAL};
    for (const double number : numbers) {
      if (number >= fences.low && number <= fences.high) widen(some, number, number);
    }
    const std::scoped_lock lock(merging);
    widen(all, some.low, some.high);
  });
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
  return ScalePlaces(*this).share_of(number);
}

CodeCounts Coloring::counts(const RowSet* rows) const {
  if (rows == nullptr || codes.empty()) return totals;
  CodeCounts all{};
  std::mutex merging;
  Progress unwatched;
  in_parallel(rows->words().size(), 4 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    CodeCounts some{};
    for (Row word = first; word < last; ++word) {
      for (std::uint64_t bits = rows->words()[word]; bits != 0; bits &= bits - 1) {
        ++some[codes[64 * word + std::countr_zero(bits)]];
      }
    }
    const std::scoped_lock lock(merging);
    std::ranges::transform(all, some, all.begin(), std::plus());
  });
  return all;
}

RowSet Coloring::rows_with(const std::bitset<256>& wanted) const {
  std::array<std::uint64_t, 256> bit_of{};
  for (std::size_t code = 0; code < bit_of.size(); ++code) {
    bit_of.at(code) = wanted[code] ? 1 : 0;
  }
  RowSet rows(codes.size());
  Progress unwatched;
  in_parallel(rows.words().size(), 4 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    for (Row word = first; word < last; ++word) {
      std::uint64_t bits = 0;
      for (Row row = std::min(64 * word + 64, rows.rows()); row-- > 64 * word;) {
        bits = bits << 1 | bit_of[codes[row]];
      }
      rows.words()[word] = bits;
    }
  });
  return rows;
}

void count_codes(std::span<const std::uint8_t> codes, CodeCounts& counts) {
  // With one table, a run of equal codes would wait for each of its increments.
  constexpr std::size_t lanes = 4;
  std::array<CodeCounts, lanes> some{};
  std::size_t done = 0;
  for (; done + lanes <= codes.size(); done += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      ++some[lane][codes[done + lane]];
    }
  }
  for (const std::uint8_t code : codes.subspan(done)) {
    ++counts[code];
  }
  for (const CodeCounts& lane : some) {
    std::ranges::transform(counts, lane, counts.begin(), std::plus());
  }
}

void code_numbers(const Table& table, std::size_t column, Coloring& coloring, const ProgressRange& progress) {
  const bool logarithmic = coloring.scale == ColorScale::logarithmic;
  const ScaleNumbers all{table, column, logarithmic, coloring.origin};
  std::mutex merging;
  all.for_all(progress, [&](Row first, const std::vector<double>& numbers) {
    const ScalePlaces places(coloring);
    Row below = 0;
    Row above = 0;
    const std::span codes = coloring.codes.span().subspan(first, numbers.size());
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
    coloring.below += below;
    coloring.above += above;
    std::ranges::transform(coloring.totals, counts, coloring.totals.begin(), std::plus());
  });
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
  if (info.is_on_request)
    ScaleNumbers{table, column, false, 0}.for_all(whole.part(0, 0.9), [](Row, const std::vector<double>&) {});
  const ProgressRange progress = whole.part(info.is_on_request ? 0.9 : 0, 1);
  const ColumnSample sample = sample_column(table, column);
  const bool is_numeric = sample.holds_numbers() || sample.texts == 0;
  const bool has_labels =
      !is_numeric || info.is_boolean || info.categories || looks_like_labels(table, column);
  const bool shows_labels = has_labels && (!request.range || sample.numbers.empty());

  Coloring coloring{
      .request = bound_to(table, column, request),
      .scale = request.scale.value_or(shows_labels ? ColorScale::categories : ColorScale::linear),
      .codes = {table.rows(), "the colours of " + counted(table.rows(), "row")},
      .column = info};
  if (coloring.scale == ColorScale::categories) {
    coloring.categories =
        code_categories(table, column, has_numeric_categories(sample, info), coloring.codes.span(), progress);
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
  const ScaleNumbers numbers{table, column, logarithmic, coloring.origin};
  const std::optional<Range> range =
      request.range ? coloring.request.range : robust_range(numbers, progress.part(0, 0.5));
  if (!range)
    throw Error(
        fmt::format("{} has no numbers{} to colour by", excerpt(name), logarithmic ? " above 0" : ""));
  coloring.range = *range;
  code_numbers(table, column, coloring, progress.part(0.5, 1));
  return coloring;
}

}  // namespace nearglow
