#include "io/arrays/gathered_table.h"

#include <algorithm>

#include "dataset/column_names.h"
#include "io/limits.h"

namespace nearglow {

std::vector<ColumnSource> column_sources(const std::shared_ptr<const Table>& table,
                                         std::vector<std::string> names) {
  std::vector<ColumnSource> sources(names.size());
  for (std::size_t column = 0; column < names.size(); ++column) {
    sources[column] = {std::move(names[column]), table, column, table->info(column)};
  }
  return sources;
}

GatheredTable::GatheredTable(Row rows, std::vector<ColumnSource> sources, std::size_t lead)
    : rows_(rows), sources_(std::move(sources)), lead_(lead) {
  require_column_count(
      std::ranges::count_if(sources_, [](const ColumnSource& source) { return !source.info.is_on_request; }));
  for (const ColumnSource& source : sources_) {
    names_.push_back(source.name);
    is_on_disk_ = is_on_disk_ || source.table->is_on_disk();
  }
  names_ = distinct_names(std::move(names_));
}

std::vector<Row> GatheredTable::batch_starts() const {
  return lead_ < sources_.size() ? sources_[lead_].table->batch_starts() : Table::batch_starts();
}

std::vector<Row> GatheredTable::quick_rows(std::size_t most) const {
  return lead_ < sources_.size() ? sources_[lead_].table->quick_rows(most) : Table::quick_rows(most);
}

template <class Item, class Read>
void GatheredTable::read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
                         Read read_table) const {
  const std::size_t width = columns.size();
  std::vector<std::size_t> own;
  std::vector<Item> items;
  for (std::size_t begin = 0; begin < width; begin += own.size()) {
    const Table& table = *sources_[columns[begin]].table;
    own.clear();
    for (std::size_t slot = begin; slot < width && sources_[columns[slot]].table.get() == &table; ++slot) {
      own.push_back(sources_[columns[slot]].column);
    }
    if (own.size() == width) return (table.*read_table)(own, first, out);
    const Row count = out.size() / width;
    items.resize(count * own.size());
    (table.*read_table)(own, first, items);
    for (Row row = 0; row < count; ++row) {
      std::ranges::move(std::span(items).subspan(row * own.size(), own.size()), &out[row * width + begin]);
    }
  }
}

void GatheredTable::read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const {
  read(columns, first, out, &Table::read_cells);
}

void GatheredTable::read_numbers(std::span<const std::size_t> columns, Row first,
                                 std::span<double> out) const {
  read(columns, first, out, &Table::read_numbers);
}

}  // namespace nearglow
