#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <unordered_map>

#include "dataset/cells.h"
#include "dataset/code_scan.h"
#include "dataset/column_names.h"

namespace nearglow {
namespace {

/// With more distinct values than this, a sample decides which ones get a colour.
constexpr std::size_t most_counted = 1 << 16;

struct LidarClass {
  std::string_view name;
  PackedColor color;
};

/// The standard classes of LAS, in the hues that surveyors expect.
constexpr auto lidar_classes =
    std::to_array<LidarClass>({{"never classified", color_from_rgb(120, 124, 134)},
                               {"unclassified", color_from_rgb(172, 176, 184)},
                               {"ground", color_from_rgb(176, 118, 58)},
                               {"low vegetation", color_from_rgb(168, 214, 92)},
                               {"medium vegetation", color_from_rgb(84, 186, 72)},
                               {"high vegetation", color_from_rgb(28, 138, 62)},
                               {"building", color_from_rgb(230, 70, 56)},
                               {"low noise", color_from_rgb(232, 62, 214)},
                               {"key point", color_from_rgb(250, 160, 150)},
                               {"water", color_from_rgb(48, 122, 240)},
                               {"rail", color_from_rgb(138, 84, 190)},
                               {"road", color_from_rgb(88, 92, 104)},
                               {"overlap", color_from_rgb(206, 196, 140)},
                               {"guard wire", color_from_rgb(70, 200, 206)},
                               {"conductor", color_from_rgb(242, 210, 40)},
                               {"transmission tower", color_from_rgb(250, 146, 30)},
                               {"insulator", color_from_rgb(150, 170, 250)},
                               {"bridge deck", color_from_rgb(40, 130, 140)},
                               {"high noise", color_from_rgb(168, 36, 110)}});

struct ValueHash {
  std::size_t operator()(const std::string& text) const { return std::hash<std::string>()(text); }
  std::size_t operator()(ExactNumber number) const {
    // Adding 0 turns -0 into 0.
    return std::bit_cast<std::uint64_t>(number.rounded + 0.0) * 31 + static_cast<int>(number.remainder);
  }
};

/// Gives categories the order and the colours that their file declares. Any others come last.
void follow_declaration(std::vector<Category>& categories, const std::vector<DeclaredCategory>& declared) {
  std::unordered_map<std::string_view, std::size_t> place_of;
  for (std::size_t place = 0; place < declared.size(); ++place) {
    place_of.emplace(declared[place].value, place);
  }
  const auto place = [&](const Category& category) {
    const auto found = place_of.find(category.value);
    return found != place_of.end() ? found->second : declared.size();
  };
  std::ranges::stable_sort(categories, {}, place);
  for (std::size_t i = 0; i < categories.size(); ++i) {
    const std::size_t at = place(categories[i]);
    const bool has_own_place = at < declared.size() && declared.size() <= Coloring::last_code;
    categories[i].palette_index = static_cast<std::uint8_t>(has_own_place ? at : i);
    if (at < declared.size() && declared[at].color) categories[i].color = declared[at].color;
  }
}

struct Frequency {
  Row count = 0;
  Row first_row = UINT64_MAX;

  void add(const Frequency& more) { *this = {count + more.count, std::min(first_row, more.first_row)}; }

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, count, first_row);
  }
};

// `Value` is ExactNumber or std::string.

template <class Value>
using Histogram = std::unordered_map<Value, Frequency, ValueHash>;

std::vector<Cell> column_cells(const Table& table, std::size_t column, Row first, Row last) {
  std::vector<Cell> cells(last - first);
  table.read_cells({&column, 1}, first, cells);
  return cells;
}

std::vector<Cell> column_cells(const Table& table, std::size_t column, std::span<const Row> rows) {
  return cells_in(table, {&column, 1}, rows);
}

/// The values of the rows from a first to a last, or of a list. A missing one is empty.
template <class Value, class... Rows>
std::vector<std::optional<Value>> values_in(const Table& table, std::size_t column, const Rows&... rows) {
  std::vector<std::optional<Value>> values;
  const auto convert = [&](const auto& items, const auto& to_value) {
    values.resize(items.size());
    std::ranges::transform(items, values.begin(), to_value);
  };
  if constexpr (std::is_same_v<Value, ExactNumber>) {
    convert(exact_numbers(table, column, rows...), [](ExactNumber number) {
      return std::isnan(number.rounded) ? std::nullopt : std::optional(number);
    });
  } else {
    convert(column_cells(table, column, rows...), [info = table.info(column)](const Cell& cell) {
      return is_missing_cell(cell, info) ? std::nullopt : std::optional(text_of(cell));
    });
  }
  return values;
}

/// False once there are too many values.
template <class Value>
bool add_histogram(Histogram<Value>& all, const Histogram<Value>& more) {
  for (const auto& [value, frequency] : more) {
    all[value].add(frequency);
  }
  return all.size() <= most_counted;
}

/// It stops once there are too many values.
template <class Value>
Histogram<Value> count_values(const TablePart& part, std::size_t column) {
  Histogram<Value> all;
  std::mutex merging;
  std::atomic<bool> too_many = false;
  in_parallel(part.table.rows(), table_batch_rows, part.progress, [&](Row first, Row last) {
    if (too_many) return;
    Histogram<Value> some;
    Row row = part.first_row + first;
    for (const std::optional<Value>& value : values_in<Value>(part.table, column, first, last)) {
      if (value) some[*value].add({1, row});
      ++row;
    }
    const std::scoped_lock lock(merging);
    too_many = !add_histogram(all, some);
  });
  return all;
}

/// A value's code is its place in `dictionary`.
template <class Value>
CodeCounts write_value_codes(const TablePart& part, std::span<std::uint8_t> codes, std::size_t column,
                             const std::vector<Value>& dictionary) {
  std::unordered_map<Value, std::uint8_t, ValueHash> code_of;
  for (const Value& value : dictionary) {
    code_of.emplace(value, static_cast<std::uint8_t>(code_of.size()));
  }
  CodeCounts all{};
  std::mutex merging;
  in_parallel(codes.size(), table_batch_rows, part.progress, [&](Row first, Row last) {
    CodeCounts counts{};
    for (const std::optional<Value>& value : values_in<Value>(part.table, column, first, last)) {
      const auto found = value ? code_of.find(*value) : code_of.end();
      codes[first] = !value                   ? Coloring::missing_code
                     : found != code_of.end() ? found->second
                                              : Coloring::last_code;
      ++counts[codes[first++]];
    }
    const std::scoped_lock lock(merging);
    add_counts(all, counts);
  });
  return all;
}

/// Dictionary-encodes a column.
template <class Value>
class Coder {
 public:
  Coder(const Table& table, std::size_t column) : table_(table), column_(column), info_(table.info(column)) {}

  std::vector<Category> code(Coloring& coloring, const ProgressRange& progress) const {
    std::vector<Category> categories;
    std::vector<Value> dictionary;
    for (const auto& [value, frequency] : commonest(progress.part(0, 0.5))) {
      const auto place = static_cast<std::uint8_t>(dictionary.size());
      dictionary.push_back(value);
      const std::string text = text_of(cells_in(table_, {&column_, 1}, {&frequency.first_row, 1}).front());
      categories.push_back({text, text, 0, place, frequency.first_row, std::nullopt, place});
      if constexpr (is_numeric) describe_number(categories.back(), value.rounded);
    }
    if constexpr (is_numeric) place_other_numbers(categories);
    if (info_.categories) follow_declaration(categories, *info_.categories);
    std::ranges::copy(remaining_categories(), std::back_inserter(categories));

    for (const CodeCounts& counts :
         code_table<write_value_codes<Value>>(table_, coloring, progress.part(0.5, 1), column_, dictionary)) {
      for (Category& category : categories) {
        category.count += counts[category.code];
      }
    }
    std::erase_if(categories, [](const Category& category) { return category.count == 0; });
    return categories;
  }

 private:
  static constexpr bool is_numeric = std::is_same_v<Value, ExactNumber>;

  Histogram<Value> count_all(const ProgressRange& progress) const {
    Histogram<Value> all;
    const auto fits = [&](const Histogram<Value>& some) { return add_histogram(all, some); };
    if (std::ranges::all_of(scan_table<count_values<Value>>(table_, progress, column_), fits)) return all;
    all.clear();
    const std::vector<Row> rows = sample_rows(table_);
    auto row = rows.begin();
    for (const std::optional<Value>& value : values_in<Value>(table_, column_, rows)) {
      if (value) all[*value].add({1, *row});
      ++row;
    }
    return all;
  }

  std::vector<std::pair<Value, Frequency>> commonest(const ProgressRange& progress) const {
    const Histogram<Value> histogram = count_all(progress);
    std::vector<std::pair<Value, Frequency>> values(histogram.begin(), histogram.end());
    std::ranges::sort(values, [](const auto& a, const auto& b) {
      return std::tie(b.second.count, a.first) < std::tie(a.second.count, b.first);
    });
    values.resize(std::min<std::size_t>(values.size(), Coloring::last_code));
    std::ranges::sort(values, [](const auto& a, const auto& b) { return a.first < b.first; });
    return values;
  }

  /// A small whole number indexes the palette, so that it has the same colour in every file.
  void describe_number(Category& category, double number) const {
    const bool is_index = number >= 0 && number < Coloring::last_code && number == std::floor(number);
    category.palette_index = is_index ? static_cast<std::uint8_t>(number) : Coloring::last_code;
    // A table that once had missing labels has them all as floats.
    if (category.label.ends_with(".0")) category.label.resize(category.label.size() - 2);
    if (info_.time && info_.storage == ColumnInfo::Storage::integer)
      category.label = text_of(number, *info_.time);
    const bool is_lidar = folded(table_.names()[column_]) == "classification" &&
                          std::ranges::count(table_.names(), "return_number") > 0;
    if (!is_lidar || category.palette_index >= lidar_classes.size()) return;
    category.label += " " + std::string(lidar_classes.at(category.palette_index).name);
    category.color = lidar_classes.at(category.palette_index).color;
  }

  /// They take the places of the palette that are left, in order.
  static void place_other_numbers(std::vector<Category>& categories) {
    std::uint8_t next = 0;
    for (Category& category : categories) {
      if (category.palette_index != Coloring::last_code) continue;
      while (std::ranges::count(categories, next, &Category::palette_index) > 0) {
        ++next;
      }
      category.palette_index = next;
    }
  }

  const Table& table_;
  std::size_t column_;
  ColumnInfo info_;
};

}  // namespace

std::vector<Category> code_categories(const Table& table, std::size_t column, bool as_numbers,
                                      Coloring& coloring, const ProgressRange& progress) {
  // The declared categories "1.1" and "1.10" are two.
  const ColumnInfo info = table.info(column);
  const bool has_declared_texts = info.categories && info.storage == ColumnInfo::Storage::text;
  return as_numbers && !has_declared_texts ? Coder<ExactNumber>(table, column).code(coloring, progress)
                                           : Coder<std::string>(table, column).code(coloring, progress);
}

}  // namespace nearglow
