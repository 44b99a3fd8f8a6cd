#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "dataset/table.h"

namespace nearglow {

/// What the reader of a format makes of a file.
struct Contents {
  std::string format;
  std::shared_ptr<const Table> table;
  std::vector<std::string> notes;
  /// Notes that matter only if their column becomes an axis.
  std::map<std::size_t, std::string> column_notes;
  /// The line, from 1, on which a row starts. Binary formats leave it empty.
  std::function<std::uint64_t(Row)> line_of;
};

}  // namespace nearglow
