#include "dataset/coloring.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <set>

#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

/// Categorical if there are a few repeated integers, or more of them under a name such as "class".
bool looks_like_labels(const std::string& name, const std::vector<double>& sample) {
  if (!std::ranges::all_of(sample, [](double number) { return number == std::floor(number); })) return false;
  const std::size_t distinct = std::set(sample.begin(), sample.end()).size();
  const std::string plain = folded(name);
  for (const char* word : {"class", "label", "cluster", "categ", "group", "type", "leiden", "louvain"}) {
    if (plain.find(word) != std::string::npos) return distinct <= Coloring::last_code;
  }
  return distinct <= 20 && 2 * distinct <= sample.size();
}

/// Calls `use(first row, numbers)` from many threads. Numbers that the scale cannot show become NaN.
template <class Use>
void for_all_numbers(const Table& table, std::size_t column, bool logarithmic, const ProgressRange& progress,
                     const Use& use) {
  in_parallel(table.rows(), table_batch_rows, progress, [&](Row first, Row last) {
    std::vector<double> numbers(last - first);
    table.read_numbers({&column, 1}, first, numbers);
    for (double& number : numbers) {
      if (!std::isfinite(number) || (logarithmic && number <= 0)) number = NAN;
    }
    use(first, numbers);
  });
}

/// The minimum and maximum without outliers. Empty if there are no usable numbers.
std::optional<Range> robust_range(const Table& table, std::size_t column, bool logarithmic,
                                  std::vector<double> sample, const ProgressRange& progress) {
  if (logarithmic) {
    std::erase_if(sample, [](double number) { return number <= 0; });
    std::ranges::transform(sample, sample.begin(), [](double number) { return std::log(number); });
  }
  Range fences = sample.empty() ? Range{-HUGE_VAL, HUGE_VAL} : fences_of(std::move(sample));
  if (logarithmic) fences = {std::exp(fences.low), std::exp(fences.high)};

  const auto widen = [](Range& range, double low, double high) {
    range = {std::min(range.low, low), std::max(range.high, high)};
  };
  Range all{HUGE_VAL, -HUGE_VAL};
  std::mutex merging;
  for_all_numbers(table, column, logarithmic, progress, [&](Row, const std::vector<double>& numbers) {
    Range some{HUGE_VAL, -HUGE_VAL};
    for (const double number : numbers) {
      if (number >= fences.low && number <= fences.high) widen(some, number, number);
    }
    const std::scoped_lock lock(merging);
    widen(all, some.low, some.high);
  });
  return all.low <= all.high ? std::optional(all) : std::nullopt;
}

void code_numbers(const Table& table, std::size_t column, Coloring& coloring, const ProgressRange& progress) {
  const bool logarithmic = coloring.scale == ColorScale::logarithmic;
  std::mutex merging;
  Row missing = 0;
  for_all_numbers(table, column, logarithmic, progress, [&](Row first, const std::vector<double>& numbers) {
    std::array<Row, 3> counts{};
    for (const double number : numbers) {
      counts[0] += number < coloring.range.low ? 1 : 0;
      counts[1] += number > coloring.range.high ? 1 : 0;
      counts[2] += std::isnan(number) ? 1 : 0;
      coloring.codes[first++] =
          std::isnan(number) ? Coloring::missing_code
                             : static_cast<std::uint8_t>(std::clamp(coloring.share_of(number), 0.0, 1.0) *
                                                         (Coloring::last_code + 0.999));
    }
    const std::scoped_lock lock(merging);
    coloring.below += counts[0];
    coloring.above += counts[1];
    missing += counts[2];
  });
  if (missing > 0)
    coloring.categories.push_back(
        {"", logarithmic ? "missing or ≤ 0" : "missing", missing, Coloring::missing_code});
}

}  // namespace

double Coloring::share_of(double number) const {
  // Values are halved so that their differences cannot overflow.
  const auto place = [&](double value) {
    return scale == ColorScale::logarithmic ? std::log(value) : value / 2;
  };
  const double low = place(range.low);
  const double length = place(range.high) - low;
  return length > 0 ? (place(number) - low) / length : number < range.low ? 0 : number > range.high ? 1 : 0.5;
}

Coloring color_by(const Table& table, const ColorRequest& request, const ProgressRange& progress) {
  const std::size_t column = column_named(table.names(), request.column);
  const std::string& name = table.names()[column];
  ColumnSample sample = sample_column(table, column);
  const bool is_numeric = sample.holds_numbers() || sample.texts == 0;
  const bool has_labels = !is_numeric || looks_like_labels(name, sample.numbers);

  Coloring coloring{.request = request,
                    .scale = request.scale.value_or(has_labels && !request.range ? ColorScale::categories
                                                                                 : ColorScale::linear),
                    .codes = {table.rows(), "the colours of " + counted(table.rows(), "row")}};
  coloring.request.column = name;
  if (coloring.scale == ColorScale::categories) {
    coloring.categories = code_categories(table, column, sample.texts == 0, coloring.codes.span(), progress);
    return coloring;
  }

  const bool logarithmic = coloring.scale == ColorScale::logarithmic;
  if (logarithmic && request.range && request.range->low <= 0)
    throw UsageError("a logarithmic range must start above 0");
  const std::optional<Range> range =
      request.range
          ? request.range
          : robust_range(table, column, logarithmic, std::move(sample.numbers), progress.part(0, 0.5));
  if (!range)
    throw Error(
        fmt::format("{} has no numbers{} to colour by", excerpt(name), logarithmic ? " above 0" : ""));
  coloring.range = *range;
  code_numbers(table, column, coloring, progress.part(0.5, 1));
  return coloring;
}

}  // namespace nearglow
