#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <unordered_map>

#include "dataset/cells.h"
#include "dataset/coloring.h"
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

/// Dictionary-encodes a column. `Value` is ExactNumber or std::string.
template <class Value>
class Coder {
 public:
  Coder(const Table& table, std::size_t column) : table_(table), column_(column), info_(table.info(column)) {}

  std::vector<Category> code(std::span<std::uint8_t> codes, const ProgressRange& progress) const {
    std::vector<Category> categories;
    std::unordered_map<Value, std::uint8_t, ValueHash> code_of;
    for (const auto& [value, frequency] : commonest(progress.part(0, 0.5))) {
      code_of[value] = static_cast<std::uint8_t>(categories.size());
      const std::string text = text_of(cells_in(table_, {&column_, 1}, {&frequency.first_row, 1}).front());
      categories.push_back(
          {text, text, 0, code_of[value], frequency.first_row, std::nullopt, code_of[value]});
      if constexpr (is_numeric) describe_number(categories.back(), value.rounded);
    }
    if constexpr (is_numeric) place_other_numbers(categories);
    if (info_.categories) follow_declaration(categories, *info_.categories);
    std::ranges::copy(remaining_categories(), std::back_inserter(categories));

    std::mutex merging;
    in_parallel(table_.rows(), table_batch_rows, progress.part(0.5, 1), [&](Row first, Row last) {
      std::array<Row, 256> counts{};
      for (const std::optional<Value>& value : read(first, last)) {
        const auto found = value ? code_of.find(*value) : code_of.end();
        codes[first] = !value                   ? Coloring::missing_code
                       : found != code_of.end() ? found->second
                                                : Coloring::last_code;
        ++counts[codes[first++]];
      }
      const std::scoped_lock lock(merging);
      for (Category& category : categories) {
        category.count += counts[category.code];
      }
    });
    std::erase_if(categories, [](const Category& category) { return category.count == 0; });
    return categories;
  }

 private:
  static constexpr bool is_numeric = std::is_same_v<Value, ExactNumber>;

  struct Frequency {
    Row count = 0;
    Row first_row = UINT64_MAX;

    void add(const Frequency& more) { *this = {count + more.count, std::min(first_row, more.first_row)}; }
  };
  using Histogram = std::unordered_map<Value, Frequency, ValueHash>;

  std::vector<std::optional<Value>> read(Row first, Row last) const {
    std::vector<std::optional<Value>> values(last - first);
    if constexpr (is_numeric) {
      std::ranges::transform(exact_numbers(table_, column_, first, last), values.begin(),
                             [](ExactNumber number) {
                               return std::isnan(number.rounded) ? std::nullopt : std::optional(number);
                             });
    } else {
      std::vector<Cell> cells(values.size());
      table_.read_cells({&column_, 1}, first, cells);
      std::ranges::transform(cells, values.begin(), [&](const Cell& cell) {
        return is_missing_cell(cell, info_) ? std::nullopt : std::optional(text_of(cell));
      });
    }
    return values;
  }

  void count(Row first, Row last, Histogram& histogram) const {
    for (const std::optional<Value>& value : read(first, last)) {
      if (value) histogram[*value].add({1, first});
      ++first;
    }
  }

  Histogram count_values(const ProgressRange& progress) const {
    Histogram all;
    std::mutex merging;
    std::atomic<bool> too_many = false;
    in_parallel(table_.rows(), table_batch_rows, progress, [&](Row first, Row last) {
      if (too_many) return;
      Histogram some;
      count(first, last, some);
      const std::scoped_lock lock(merging);
      for (const auto& [value, frequency] : some) {
        all[value].add(frequency);
      }
      too_many = all.size() > most_counted;
    });
    if (!too_many) return all;
    all.clear();
    for (const Row row : sample_rows(table_)) {
      count(row, row + 1, all);
    }
    return all;
  }

  std::vector<std::pair<Value, Frequency>> commonest(const ProgressRange& progress) const {
    const Histogram histogram = count_values(progress);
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
                                      std::span<std::uint8_t> codes, const ProgressRange& progress) {
  // The declared categories "1.1" and "1.10" are two.
  const ColumnInfo info = table.info(column);
  const bool has_declared_texts = info.categories && info.storage == ColumnInfo::Storage::text;
  return as_numbers && !has_declared_texts ? Coder<ExactNumber>(table, column).code(codes, progress)
                                           : Coder<std::string>(table, column).code(codes, progress);
}

}  // namespace nearglow
