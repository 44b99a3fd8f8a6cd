#include "dataset/table_slice.h"

#include "core/shards.h"

namespace nearglow {

std::vector<Row> TableShare::batch_starts() const {
  std::vector<Row> starts = rows_in_share(whole().batch_starts(), range());
  if (rows() > 0 && (starts.empty() || starts.front() > 0)) starts.insert(starts.begin(), 0);
  starts.push_back(rows());
  return starts;
}

std::vector<Row> TableShare::quick_rows(std::size_t most) const {
  if (rows() == 0) return {};
  std::vector<Row> own = rows_in_share(whole().quick_rows(most * (whole().rows() / rows())), range());
  own.resize(std::min(own.size(), most));
  return own;
}

void TableShare::keep_rows(std::span<const Row> rows) const {
  std::vector<Row> in_whole(rows.begin(), rows.end());
  std::ranges::for_each(in_whole, [&](Row& row) { row += range().first; });
  whole().keep_rows(in_whole);
}

StoredRange stored_range(const Table& table) {
  const auto* share = dynamic_cast<const TableShare*>(&table.stored());
  return share != nullptr ? StoredRange{share->whole(), share->range()}
                          : StoredRange{table.stored(), {0, table.rows()}};
}

}  // namespace nearglow
