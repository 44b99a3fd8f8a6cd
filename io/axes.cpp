#include "io/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/error.h"
#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

using Columns = std::vector<std::size_t>;

/// A wider array without column names is probably an unreduced embedding, or transposed.
constexpr std::size_t widest_nameless = 16;

/// What a sample of rows shows about one column.
struct Profile {
  Row numbers = 0;
  Row times = 0;            ///< As text, which makes an axis only if numbers are lacking.
  bool is_binary = true;    ///< Each number is 0 or 1.
  bool counts_rows = true;  ///< Each value is whole, and one more than the one before.
  double first = 0;

  void add(Row row, double value) {
    if (row == 0) first = value;
    if (std::isfinite(value)) ++numbers;
    is_binary = is_binary && (value == 0 || value == 1 || !std::isfinite(value));
    counts_rows = counts_rows && value == std::floor(first) + static_cast<double>(row);
  }

  bool is_flag() const { return is_binary && numbers >= 8; }
};

/// Samples runs of rows across the whole table, since a sorted file may have its missing values together.
std::vector<Profile> profiles_of(const Table& table) {
  const Columns columns = table.all_columns();
  const std::vector<Row> rows = survey_rows(table);
  const std::vector<double> numbers = numbers_in(table, columns, rows);
  std::vector<Profile> profiles(columns.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    profiles[i % columns.size()].add(rows[i / columns.size()], numbers[i]);
  }
  for (const std::size_t column : columns) {
    const ColumnInfo info = table.info(column);
    if (info.is_inferred)
      profiles[column] = {.times = info.time ? profiles[column].numbers : 0, .counts_rows = false};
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
  if (const std::string empty = describe_empty(table, table.all_columns()); !empty.empty())
    throw Error(
        fmt::format("no points: {}, and fewer than two other columns suit as axes. Its columns are: {}",
                    empty, listed(table.names())));
  throw Error(
      fmt::format("{}. Its columns are: {}. Choose with --x and --y, or if they are split wrongly, give "
                  "--separator",
                  cause, listed(table.names())));
}

/// Plain names with numbers in the first row need no sample, which in a compressed file costs many chunks.
std::optional<Axes> by_first_row(const Table& table) {
  const std::vector<NamedAxes> all = named_axes(table.names());
  if (all.empty() || all.front().clue != NamedAxes::Clue::whole_names) return std::nullopt;
  const Columns& columns = all.front().columns;
  std::vector<double> first(columns.size());
  table.read_numbers(columns, 0, first);
  for (std::size_t axis = 0; axis < columns.size(); ++axis) {
    if (!std::isfinite(first[axis]) || table.info(columns[axis]).is_inferred) return std::nullopt;
  }
  return Axes{columns};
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
  const bool has_two_numeric = numeric.size() >= 2;
  std::erase_if(numeric, [&](std::size_t column) {
    const std::string& name = table.names()[column];
    return names_an_identifier(name) || (column == 0 && is_nameless(name, column));
  });

  // A column that counts up is an index, unless there is nothing else: then it is a year or a step. After
  // those come times in text, and last flags.
  const auto rank_of = [&](std::size_t column) {
    const Profile& profile = profiles[column];
    return profile.is_flag() ? 3 : profile.times > 0 ? 2 : profile.counts_rows && table.rows() >= 3 ? 1 : 0;
  };
  for (const std::size_t column : table.all_columns()) {
    if (profiles[column].times > 0) numeric.push_back(column);
  }
  std::ranges::sort(numeric);
  for (int rank = 0; rank <= 3; ++rank) {
    Columns suitable = numeric;
    std::erase_if(suitable, [&](std::size_t column) { return rank_of(column) > rank; });
    if (suitable.size() >= 2) return guessed(table, {suitable[0], suitable[1]});
  }
  fail_to_find_axes(table, has_two_numeric ? "it has fewer than two numeric columns besides an index or ID"
                                           : "it has fewer than two numeric columns");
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
  if (const std::optional<Axes> axes = by_first_row(table)) return *axes;
  const std::vector<Profile> profiles = profiles_of(table);
  if (const std::optional<Axes> axes = by_names(table, profiles)) return *axes;

  const Columns numeric = numeric_columns(profiles);
  return has_no_names(table.names()) && numeric.size() >= 2 ? first_of_nameless(table, profiles, numeric)
                                                            : first_of_named(table, profiles, numeric);
}

std::string describe_empty(const Table& table, std::span<const std::size_t> columns) {
  Columns empty(columns.begin(), columns.end());
  for (Row first = 0, count = 0; first < table.rows() && !empty.empty(); first += count) {
    count = std::min(std::max<Row>(table_batch_rows / empty.size(), 1), table.rows() - first);
    std::vector<Cell> cells(count * empty.size());
    table.read_cells(empty, first, cells);
    Columns still_empty;
    for (std::size_t slot = 0; slot < empty.size(); ++slot) {
      const ColumnInfo info = table.info(empty[slot]);
      std::size_t i = slot;
      while (i < cells.size() && is_missing_cell(cells[i], info)) {
        i += empty.size();
      }
      if (i >= cells.size()) still_empty.push_back(empty[slot]);
    }
    empty = std::move(still_empty);
  }
  std::vector<std::string> names(empty.size());
  std::ranges::transform(empty, names.begin(), [&](std::size_t column) { return table.names()[column]; });
  if (names.empty()) return "";
  return fmt::format("every value is missing in the column{} {}", names.size() == 1 ? "" : "s",
                     listed(names));
}

std::vector<std::size_t> columns_named(const Table& table, const std::vector<std::string>& wanted) {
  Columns columns;
  for (const std::string& name : wanted) {
    columns.push_back(column_named(table.names(), name));
  }
  return columns;
}

}  // namespace nearglow
