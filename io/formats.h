#pragma once

#include <map>
#include <string_view>

#include "core/buffer.h"
#include "core/progress_range.h"
#include "io/load.h"

namespace nearglow {

/// What a format's reader returns.
struct Contents {
  std::string format;
  std::shared_ptr<const Table> table;
  std::vector<std::string> notes;
  /// Notes that matter only if their column becomes an axis.
  std::map<std::size_t, std::string> column_notes;
  std::vector<std::size_t> axes;  ///< Empty unless the file itself says which columns they are.
};

/// Reads one format. Its errors leave out the file's name, which the caller adds.
using Reader = Contents(Buffer<char> bytes, const LoadOptions& options, const ProgressRange& progress);

Reader read_delimited;
Reader read_las;
Reader read_npy;
Reader read_pcd;
Reader read_ply;

/// These two are defined only in a build with Apache Arrow.
Reader read_feather;
Reader read_parquet;

/// The reader for a file that starts with `head`. If there is none, the Error says what the file seems to be.
Reader& reader_for(std::string_view head);

}  // namespace nearglow
