#pragma once

#include <string>
#include <vector>

#include "io/hdf5/tables.h"

namespace nearglow {

/// One of AnnData's tables, such as obs or var.
struct DataFrame {
  Row rows = 0;
  std::vector<ColumnSource> columns;  ///< The index first.
};

/// Reads any encoding that AnnData has used. `uns` may hold the categories' colours, and in the oldest files
/// their names.
DataFrame read_data_frame(const Hdf5Node& frame, const std::optional<Hdf5Node>& uns, Hdf5Tables& tables);

/// The cells of a whole column, as text.
std::vector<std::string> texts_of(const ColumnSource& source);

}  // namespace nearglow
