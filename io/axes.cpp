#include "io/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/error.h"
#include "core/text.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

using Columns = std::vector<std::size_t>;

/// A wider array without column names is probably an unreduced embedding, or transposed.
constexpr std::size_t widest_nameless = 16;

/// What a sample of rows shows about one column.
struct Profile {
  Row numbers = 0;
  bool counts_rows = true;  ///< Each value is whole, and one more than the one before.
  double first = 0;

  void add(Row row, double value) {
    if (row == 0) first = value;
    if (std::isfinite(value)) ++numbers;
    counts_rows = counts_rows && value == std::floor(first) + static_cast<double>(row);
  }
};

/// Samples runs of rows across the whole table, since a sorted file may have its missing values together.
std::vector<Profile> profiles_of(const Table& table) {
  constexpr Row runs = 16;
  constexpr Row cells_per_run = 16 << 10;
  const Columns columns = table.all_columns();
  const Row run_rows = std::clamp<Row>(cells_per_run / columns.size(), 1, std::min<Row>(table.rows(), 256));

  std::vector<Profile> profiles(columns.size());
  Row next = 0;
  for (Row run = 0; run < runs; ++run) {
    const Row end = (table.rows() - run_rows) * run / (runs - 1) + run_rows;
    const Row begin = std::max(next, end - run_rows);
    std::vector<double> numbers((end - begin) * columns.size());
    table.read_numbers(columns, begin, numbers);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      profiles[i % columns.size()].add(begin + i / columns.size(), numbers[i]);
    }
    next = end;
  }
  return profiles;
}

Axes guessed(const Table& table, const Columns& columns) {
  const auto name = [&](std::size_t axis) { return excerpt(table.names()[columns[axis]]); };
  const std::string taken = columns.size() == 2
                                ? fmt::format("{} and {} for x and y", name(0), name(1))
                                : fmt::format("{}, {} and {} for x, y and z", name(0), name(1), name(2));
  return {columns, "took the columns " + taken + "; choose others with --x, --y and --z"};
}

[[noreturn]] void fail_to_find_axes(const Table& table, std::string_view cause) {
  throw Error(
      fmt::format("{}. Its columns are: {}. Choose with --x and --y, or if they are split wrongly, give "
                  "--separator",
                  cause, listed(table.names())));
}

std::optional<Axes> by_names(const Table& table, const std::vector<Profile>& profiles) {
  using Clue = NamedAxes::Clue;
  const std::vector<NamedAxes> all = named_axes(table.names());
  std::vector<NamedAxes> numeric;
  for (NamedAxes axes : all) {
    if (profiles[axes.columns.back()].numbers == 0) axes.columns.resize(2);
    if (profiles[axes.columns[0]].numbers > 0 && profiles[axes.columns[1]].numbers > 0)
      numeric.push_back(axes);
  }
  if (numeric.empty()) {
    // Plain names are trusted over the sample, which may have missed a few rows with positions.
    if (all.empty() || all.front().clue != Clue::whole_names) return std::nullopt;
    return Axes{all.front().columns};
  }
  const NamedAxes& best = numeric.front();
  const bool is_obvious =
      best.clue == Clue::whole_names || (best.clue == Clue::known_series && numeric.size() == 1);
  return is_obvious ? Axes{best.columns} : guessed(table, best.columns);
}

/// The numeric columns, excluding text columns in which a few cells happen to be numbers.
Columns numeric_columns(const std::vector<Profile>& profiles) {
  const Row most = std::ranges::max(profiles, {}, &Profile::numbers).numbers;
  Columns columns;
  for (std::size_t column = 0; column < profiles.size(); ++column) {
    if (profiles[column].numbers * 20 > most) columns.push_back(column);
  }
  return columns;
}

Axes first_of_nameless(const Table& table, const std::vector<Profile>& profiles, Columns numeric) {
  if (profiles.size() > widest_nameless) {
    throw Error(
        fmt::format("it has {} without names, too many to guess from. Choose by number, as in --x 0 --y 1{}",
                    counted(profiles.size(), "column"),
                    table.rows() <= 3 ? ", or transpose it if each column is a point" : ""));
  }
  const Profile& left = profiles.front();
  const bool starts_with_index = table.names().front() != "0" || (left.counts_rows && left.numbers >= 3 &&
                                                                  (left.first == 0 || left.first == 1));
  if (starts_with_index && numeric.size() > 2 && numeric.front() == 0) numeric.erase(numeric.begin());
  numeric.resize(std::min<std::size_t>(numeric.size(), 3));
  return numeric.size() == profiles.size() ? Axes{numeric} : guessed(table, numeric);
}

Axes first_of_named(const Table& table, const std::vector<Profile>& profiles, Columns numeric) {
  std::erase_if(numeric, [&](std::size_t column) {
    const std::string& name = table.names()[column];
    return names_an_identifier(name) || (column == 0 && is_nameless(name, column));
  });
  if (numeric.size() < 2)
    fail_to_find_axes(table, "it has fewer than two numeric columns besides an index or ID");

  // A column that counts up is an index, unless there is nothing else: then it is a year or a step.
  Columns measured = numeric;
  std::erase_if(measured,
                [&](std::size_t column) { return profiles[column].counts_rows && table.rows() >= 3; });
  if (measured.size() < 2) measured = numeric;
  return guessed(table, {measured[0], measured[1]});
}

/// True also for the header ",0,1,2" that pandas writes for an array, in which only the index has no name.
bool has_no_names(const std::vector<std::string>& names) {
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!is_nameless(names[column], column) && names[column] != std::to_string(column - 1)) return false;
  }
  return true;
}

}  // namespace

Axes find_axes(const Table& table) {
  if (table.names().size() < 2) {
    throw Error(
        fmt::format("it has {}, and points need two columns of numbers. For text, --separator says what "
                    "divides them",
                    counted(table.names().size(), "column")));
  }
  const std::vector<Profile> profiles = profiles_of(table);
  if (const std::optional<Axes> axes = by_names(table, profiles)) return *axes;

  const Columns numeric = numeric_columns(profiles);
  if (numeric.size() < 2) fail_to_find_axes(table, "it has fewer than two numeric columns");
  return has_no_names(table.names()) ? first_of_nameless(table, profiles, numeric)
                                     : first_of_named(table, profiles, numeric);
}

std::vector<std::size_t> columns_named(const Table& table, const std::vector<std::string>& wanted) {
  Columns columns;
  for (const std::string& name : wanted) {
    columns.push_back(column_named(table.names(), name));
  }
  return columns;
}

}  // namespace nearglow
