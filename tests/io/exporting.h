#pragma once

#include <fstream>

#include "io/export/export.h"
#include "tests/io/loading.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {

class Export : public testing::Test {
 protected:
  /// With no `rows`, all of them.
  std::string save(const Dataset& dataset, const std::string& name, const std::vector<Row>& rows = {},
                   const ExportOptions& options = {}) {
    RowSet chosen = rows.empty() ? RowSet::all_of(dataset.table->rows()) : RowSet(dataset.table->rows());
    for (const Row row : rows) {
      chosen.add(row);
    }
    told = export_rows(dataset.records(), chosen, folder.path(name), options, progress);
    return contents(name);
  }

  std::string contents(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(folder.path(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

  std::ptrdiff_t files() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  ScratchFolder folder;
  Progress progress;
  Exported told;  ///< By the last save().
};

}  // namespace nearglow
