#pragma once

#include "core/text.h"
#include "dataset/source.h"
#include "io/load.h"

namespace nearglow {

/// A file that has been read.
class FileSource final : public Source {
 public:
  explicit FileSource(Dataset read, LoadOptions read_with = {})
      : dataset(std::move(read)), options(std::move(read_with)) {
    info_ = {.name = dataset.name == "-" ? "standard input" : printable(dataset.name),
             .path = dataset.name,
             .format = dataset.format,
             .notes = dataset.notes,
             .crs = dataset.crs,
             .length_unit = dataset.length_unit,
             .rows = dataset.points.positions().count,
             .columns = dataset.table->names(),
             .records = dataset.records(),
             .positions = dataset.points.positions(),
             .bounds = dataset.bounds,
             .colors = dataset.colors.span()};
  }

  const Dataset dataset;
  const LoadOptions options;
};

}  // namespace nearglow
