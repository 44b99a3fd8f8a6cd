#pragma once

#include "app/workspace/row_state.h"

namespace nearglow {

/// An inquiry as the command line puts it, before there are rows to answer it.
struct Asked {
  ColorRequest color;  ///< With no column, the points keep their colours.
  std::optional<std::string> color_map;
  std::vector<std::string> hidden;  ///< Categories.
  std::string where;
  bool dims = false;
  std::vector<Row> pins;
  std::vector<std::string> labels;
  std::size_t k = 1;
};

/// Answers it at once. Throws a FilterSyntaxError for the filter, and otherwise an Error that names the
/// source.
RowState inquire(const Asked& asked, const Cloud& cloud);

/// The rows that a filter lets through, or null if it is blank. Throws a FilterSyntaxError.
SharedRows rows_passing(std::string_view where, const Table& table, const ProgressRange& progress);

/// How --hide names a category.
std::string name_of(const Category& category);

}  // namespace nearglow
