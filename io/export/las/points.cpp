#include "io/export/las/points.h"

#include <fmt/core.h>

#include "dataset/column_names.h"

namespace nearglow {

std::string note_on_lost_columns(std::string_view reason, const Table& table,
                                 std::span<const std::size_t> kept) {
  std::vector<bool> is_kept(table.names().size());
  for (const std::size_t column : kept) {
    is_kept[column] = true;
  }
  std::vector<std::string> lost{unused_name("row", table.names())};
  for (const std::size_t column : table.all_columns()) {
    if (!is_kept[column]) lost.push_back(table.names()[column]);
  }
  const bool is_one = lost.size() == 1;
  return fmt::format("{}, so it lacks the column{} {}. Export to .ply or .csv to keep {}", reason,
                     is_one ? "" : "s", listed(lost), is_one ? "it" : "them");
}

}  // namespace nearglow
