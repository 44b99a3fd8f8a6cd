#pragma once

#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/source.h"

namespace nearglow {

/// Points in another program's memory, and perhaps one more column.
class ArraySource final : public Source {
 public:
  struct Arrays {
    std::string name;
    Positions positions;
    bool is_live = false;
    std::string column_name;
    ExtraColumn column;
  };

  explicit ArraySource(const Arrays& arrays) : column_(arrays.column) {
    info_ = {.name = printable(arrays.name),
             .rows = arrays.positions.count,
             .positions = arrays.positions,
             .motion = arrays.is_live ? Motion::live : Motion::none};
    add_axis_columns(arrays.positions.dimensions);
    if (column_) info_.columns.push_back(arrays.column_name);
    info_.columns = distinct_names(std::move(info_.columns));
  }

  void update(PointSet& points, double /*seconds*/) const override {
    if (info_.motion == Motion::live) static_cast<ArrayPoints&>(points).rebind(*info_.positions);
  }

  ExtraColumn extra_column(PointSet& /*points*/, RowRange /*rows*/) const override { return column_; }

 private:
  ExtraColumn column_;
};

}  // namespace nearglow
