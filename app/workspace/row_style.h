#pragma once

#include "dataset/coloring.h"

namespace nearglow {

/// A Style that owns what it reads, which may be sharded. Any of the pointers may be null.
struct RowStyle {
  /// The plain values of a Style.
  struct Look {
    Palette palette{};
    HeightColors height_colors;
    Overlap overlap = Overlap::mean;
    bool has_same_colors = false;
    bool dims = false;
    Row first_row = 0;
  };

  Look look;
  std::shared_ptr<const Coloring> coloring;
  SharedRows kept;
  SharedRows selected;
  SharedRows matched;
};

}  // namespace nearglow
