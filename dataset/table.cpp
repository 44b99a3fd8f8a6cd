#include "dataset/table.h"

#include <algorithm>

#include "dataset/cells.h"

namespace nearglow {

std::vector<Row> Table::batch_starts() const {
  constexpr Row unit_rows = 8 * table_batch_rows;
  std::vector<Row> starts;
  for (Row row = 0; row < rows(); row += unit_rows) {
    starts.push_back(row);
  }
  starts.push_back(rows());
  return starts;
}

std::vector<Row> Table::quick_rows(std::size_t most) const {
  const Row run_rows = is_on_disk() ? std::clamp<Row>(most, 1, 16) : 1;
  return stratified_rows(rows(), most / run_rows, run_rows);
}

}  // namespace nearglow
