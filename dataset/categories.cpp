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

/// The standard classes of LAS.
constexpr std::array<std::string_view, 19> lidar_classes{
    "never classified",  "unclassified",    "ground",    "low vegetation",
    "medium vegetation", "high vegetation", "building",  "low noise",
    "key point",         "water",           "rail",      "road",
    "overlap",           "guard wire",      "conductor", "transmission tower",
    "insulator",         "bridge deck",     "high noise"};

struct ValueHash {
  std::size_t operator()(const std::string& text) const { return std::hash<std::string>()(text); }
  std::size_t operator()(ExactNumber number) const {
    // Adding 0 turns -0 into 0.
    return std::bit_cast<std::uint64_t>(number.rounded + 0.0) * 31 + static_cast<int>(number.remainder);
  }
};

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
      categories.push_back({text, label_of(value, text), 0, code_of[value]});
    }
    categories.push_back({"(other)", "other", 0, Coloring::last_code});
    categories.push_back({"", "missing", 0, Coloring::missing_code});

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
    if (is_numeric) std::ranges::sort(values, [](const auto& a, const auto& b) { return a.first < b.first; });
    return values;
  }

  std::string label_of([[maybe_unused]] const Value& value, const std::string& text) const {
    if constexpr (is_numeric) {
      const double number = value.rounded;
      if (info_.time && info_.storage == ColumnInfo::Storage::integer) return text_of(number, *info_.time);
      const bool is_lidar = folded(table_.names()[column_]) == "classification" &&
                            std::ranges::count(table_.names(), "return_number") > 0;
      if (is_lidar && number >= 0 && number < static_cast<double>(lidar_classes.size())) {
        return text + " " + std::string(lidar_classes[static_cast<std::size_t>(number)]);
      }
    }
    return text;
  }

  const Table& table_;
  std::size_t column_;
  ColumnInfo info_;
};

}  // namespace

std::vector<Category> code_categories(const Table& table, std::size_t column, bool as_numbers,
                                      std::span<std::uint8_t> codes, const ProgressRange& progress) {
  return as_numbers ? Coder<ExactNumber>(table, column).code(codes, progress)
                    : Coder<std::string>(table, column).code(codes, progress);
}

}  // namespace nearglow
