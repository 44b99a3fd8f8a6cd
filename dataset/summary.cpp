#include "dataset/summary.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <unordered_map>

#include "dataset/cells.h"
#include "dataset/table_scan.h"

namespace nearglow {
namespace {

/// Running totals for one column.
struct Totals {
  static constexpr std::size_t most_texts = 10'000;
  static constexpr std::size_t most_labels = 20;

  Row missing = 0;
  Row numbers = 0;
  long double sum = 0;
  ExactNumber lowest{HUGE_VAL};
  ExactNumber highest{-HUGE_VAL};
  std::unordered_map<std::string, Row> values;
  bool too_many = false;

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, missing, numbers, sum, lowest, highest, values, too_many);
  }

  void add_numbers(const std::vector<ExactNumber>& batch, const ColumnInfo& info) {
    std::map<ExactNumber, Row> labels;
    too_many = info.time || info.decimals > 0;
    for (const ExactNumber number : batch) {
      if (!std::isfinite(number.rounded)) continue;
      ++numbers;
      sum += number.rounded;
      lowest = std::min(lowest, number);
      highest = std::max(highest, number);
      too_many = too_many || number.rounded != std::floor(number.rounded) || labels.size() > most_labels;
      if (!too_many) ++labels[number];
    }
    missing = batch.size() - numbers;
    for (const auto& [label, count] : labels) {
      values[exact_text_of(label)] = count;
    }
  }

  void add_texts(const std::vector<Cell>& batch, const ColumnInfo& info) {
    for (const Cell& cell : batch) {
      ++(is_missing_cell(cell, info) ? missing : values[text_of(cell)]);
    }
  }

  void add(const Totals& more) {
    missing += more.missing;
    numbers += more.numbers;
    sum += more.sum;
    lowest = std::min(lowest, more.lowest);
    highest = std::max(highest, more.highest);
    too_many = too_many || more.too_many;
    for (auto value = more.values.begin(); value != more.values.end() && !too_many; ++value) {
      values[value->first] += value->second;
      too_many = values.size() > (numbers > 0 ? most_labels : most_texts);
    }
  }

  ColumnSummary summary(const std::string& name, const ColumnInfo& info) const {
    ColumnSummary result{
        name, info, missing, numbers, lowest, numbers > 0 ? static_cast<double>(sum / numbers) : 0, highest};
    if (!too_many && (numbers == 0 || 2 * values.size() <= numbers))
      result.values.assign(values.begin(), values.end());
    std::ranges::sort(result.values, [](const auto& a, const auto& b) {
      return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
    return result;
  }
};

std::vector<Totals> total_rows(const Table& table, const std::vector<std::size_t>& columns,
                               const std::vector<bool>& is_numeric, const RowSet& rows,
                               const ProgressRange& progress) {
  std::vector<Totals> all(columns.size());
  std::mutex merging;
  in_parallel(table.rows(), 16 << 10, progress, [&](Row first, Row last) {
    const std::vector<Row> some = rows.list(first, last);
    for (std::size_t i = 0; i < columns.size() && !some.empty(); ++i) {
      Totals totals;
      if (is_numeric[i]) {
        totals.add_numbers(exact_numbers(table, columns[i], some), table.info(columns[i]));
      } else {
        totals.add_texts(cells_in(table, {&columns[i], 1}, some), table.info(columns[i]));
      }
      const std::scoped_lock lock(merging);
      all[i].add(totals);
    }
  });
  return all;
}

std::vector<Totals> total_shard(Rank& rank, Shard<const Table> table, const std::vector<std::size_t>& columns,
                                const std::vector<bool>& is_numeric, Shard<const RowSet> rows) {
  return total_rows(*table, columns, is_numeric, *rows, rank.progress);
}

}  // namespace

std::vector<ColumnSummary> summarise_rows(const Table& table, const std::vector<std::size_t>& columns,
                                          const RowSet& rows, const ProgressRange& progress) {
  std::vector<bool> is_numeric(columns.size());
  std::transform(columns.begin(), columns.end(), is_numeric.begin(), [&](std::size_t column) {
    const ColumnSample sample = sample_column(table, column);
    return !table.info(column).is_boolean && sample.holds_numbers() && !sample.has_codes;
  });

  const ShardedTable* sharded = as_sharded(table);
  const std::vector<std::vector<Totals>> parts =
      sharded != nullptr ? call_ranks<total_shard>(progress, *sharded->shares(), sharded->shards(), columns,
                                                   is_numeric, shards_of(&rows, sharded->shares()))
                         : std::vector(1, total_rows(table, columns, is_numeric, rows, progress));

  std::vector<ColumnSummary> summaries;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Totals all;
    for (const std::vector<Totals>& part : parts) {
      all.add(part[i]);
    }
    summaries.push_back(all.summary(table.names()[columns[i]], table.info(columns[i])));
  }
  return summaries;
}

}  // namespace nearglow
