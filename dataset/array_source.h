#pragma once

#include "dataset/added_columns.h"
#include "dataset/coloring.h"
#include "dataset/source.h"

namespace nearglow {

/// Points in another program's memory, and perhaps one more column.
class ArraySource final : public Source {
 public:
  struct Arrays {
    std::string name;
    Positions positions;
    bool is_live = false;
    std::vector<std::string> axis_names;  ///< Empty for x, y and z.
    std::shared_ptr<const Buffer<PackedColor>> colors;

    /// The column has cells, for any row, or else only its name and `values`.
    std::optional<AddedColumn> column;
    /// Numbers that their owner may change, as the x of points on the engine that has the positions.
    std::shared_ptr<ArrayPoints> values;
  };

  explicit ArraySource(Arrays arrays);

  void update(PointSet& points, double seconds) const override;
  ExtraColumn extra_column(PointSet& points, RowRange rows) const override;

  /// A table in which only the column may be read, which spares copying the points. Null with `values`, or
  /// unless `name` is the column's.
  std::shared_ptr<const Table> table_for(const std::string& name) const;

  /// A colouring that the engine makes from `values`. Empty unless the request is for those, on a linear
  /// scale. With no range, it takes that of a sample.
  std::optional<Coloring> live_coloring(const ColorRequest& request) const;

 private:
  Arrays arrays_;
};

}  // namespace nearglow
