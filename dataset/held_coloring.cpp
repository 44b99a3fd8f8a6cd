#include "dataset/held_coloring.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "dataset/cells.h"
#include "dataset/code_scan.h"
#include "dataset/column_names.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

Coloring scale_of(const Coloring& coloring) {
  return {.request = coloring.request,
          .scale = coloring.scale,
          .column = coloring.column,
          .origin = coloring.origin,
          .range = coloring.range};
}

bool holds_fractions(const Table& table, std::size_t column) {
  const ColumnSample sample = sample_column(table, column);
  return sample.holds_numbers() && !table.info(column).categories &&
         std::ranges::any_of(sample.numbers, [](double number) { return number > std::floor(number); });
}

using CodeMap = std::array<std::uint8_t, 256>;
constexpr int not_small = 255;

std::uint8_t small_number(double number) {
  const int whole = static_cast<int>(number >= 0 && number < not_small ? number : not_small);
  return static_cast<std::uint8_t>(whole == number ? whole : not_small);
}

/// It stops once a row has no code.
CodeCounts write_small_codes(const TablePart& part, std::span<std::uint8_t> all_codes, std::size_t column,
                             const CodeMap& code_of) {
  CodeCounts totals{};
  std::mutex merging;
  std::atomic<bool> has_others = false;
  in_parallel(all_codes.size(), table_batch_rows, part.progress, [&](Row first, Row last) {
    if (has_others) return;
    Buffer<double> numbers(last - first, "a batch of numbers");
    part.table.read_numbers({&column, 1}, first, numbers.span());
    const std::span codes = all_codes.subspan(first, last - first);
    // The conversion vectorises and the lookup does not, so they are separate loops.
    std::ranges::transform(numbers.span(), codes.begin(), [](double number) { return small_number(number); });
    std::ranges::transform(codes, codes.begin(), [code_of](std::uint8_t number) { return code_of[number]; });
    CodeCounts counts{};
    count_codes(codes, counts);
    if (counts[Coloring::missing_code] > 0) has_others = true;
    const std::scoped_lock lock(merging);
    add_counts(totals, counts);
  });
  return totals;
}

void recode(Coloring& coloring, const CodeMap& map) {
  for (std::uint8_t& code : coloring.codes.span()) {
    code = map[code];
  }
}

/// Nothing reads the codes yet.
void recode_shard(Rank& /*rank*/, Shard<const Coloring> coloring, const CodeMap& map) {
  recode(*std::const_pointer_cast<Coloring>(coloring.get()), map);
}

/// Particle types are nearly always small whole numbers, which need no hashing. False if some category is
/// anything else, or some row has none of them.
bool code_small_numbers(const Table& table, std::size_t column, const std::vector<Category>& known,
                        Coloring& coloring, const ProgressRange& progress) {
  CodeMap code_of{};
  code_of.fill(Coloring::missing_code);
  for (const Category& category : known) {
    const std::uint8_t number = small_number(parse_number(category.value, '.').value_or(-1));
    if (number == not_small) return false;
    code_of.at(number) = category.code;
  }
  for (const CodeCounts& counts : code_table<write_small_codes>(table, coloring, progress, column, code_of)) {
    add_counts(coloring.totals, counts);
  }
  return coloring.totals[Coloring::missing_code] == 0;
}

}  // namespace

bool add_category(std::vector<Category>& categories, Category category) {
  if (categories.size() >= Coloring::last_code) return false;
  for (std::uint8_t Category::*number : {&Category::code, &Category::palette_index}) {
    while (std::ranges::count(categories, category.*number, number) > 0) {
      category.*number = static_cast<std::uint8_t>((category.*number + 1) % Coloring::last_code);
    }
  }
  categories.push_back(std::move(category));
  return true;
}

HeldColoring::HeldColoring(const Coloring& first)
    : scale_(scale_of(first)), first_categories_(first.categories.size()), known_(first.categories) {
  std::erase_if(known_, [](const Category& category) { return category.code >= Coloring::last_code; });
}

std::vector<Category> HeldColoring::known_categories() {
  const std::scoped_lock lock(adding_);
  return known_;
}

std::uint8_t HeldColoring::code_for(Category category) {
  if (category.code >= Coloring::last_code) return category.code;
  const std::scoped_lock lock(adding_);
  const auto is_same = [&](const Category& other) {
    return other.label == category.label || other.value == category.value;
  };
  if (const auto same = std::ranges::find_if(known_, is_same); same != known_.end()) return same->code;
  return add_category(known_, std::move(category)) ? known_.back().code : Coloring::last_code;
}

void HeldColoring::code_any_categories(const Table& table, std::size_t column, Coloring& coloring,
                                       const ProgressRange& progress) {
  const bool as_numbers = has_numeric_categories(sample_column(table, column), coloring.column);
  CodeMap held_code{};
  coloring.totals = {};
  for (const Category& category : code_categories(table, column, as_numbers, coloring, progress)) {
    coloring.totals.at(held_code.at(category.code) = code_for(category)) += category.count;
  }
  coloring.shards ? call_ranks<recode_shard>(*coloring.shards.shares(), coloring.shards, held_code)
                  : recode(coloring, held_code);
}

Coloring HeldColoring::of(const Table& table, const ProgressRange& progress) {
  const std::size_t column = column_named(table.names(), scale_.request.column);
  Coloring coloring = scale_of(scale_);
  coloring.request.column = table.names()[column];
  if (coloring.scale != ColorScale::categories) {
    code_numbers(table, column, coloring, progress);
    const bool is_outgrown = coloring.range.low == coloring.range.high && coloring.below + coloring.above > 0;
    return is_outgrown ? color_by(table, coloring.request, progress) : std::move(coloring);
  }
  if (!code_small_numbers(table, column, known_categories(), coloring, progress)) {
    if (!coloring.request.scale && holds_fractions(table, column))
      return color_by(table, coloring.request, progress);
    code_any_categories(table, column, coloring, progress);
  }
  coloring.categories = known_categories();
  for (const Category& rest : remaining_categories()) {
    if (coloring.totals.at(rest.code) > 0) coloring.categories.push_back(rest);
  }
  for (Category& category : coloring.categories) {
    category.count = coloring.totals.at(category.code);
  }
  coloring.has_held_colors = coloring.categories.size() != first_categories_ ||
                             std::ranges::count(coloring.categories, 0, &Category::count) > 0;
  return coloring;
}

}  // namespace nearglow
