#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "app/workspace/row_state.h"

namespace nearglow {

/// A category's or an annotation's name, and the point that stands for its rows.
struct ClusterName {
  std::string text;
  std::optional<std::uint8_t> code;  ///< Of a category.
  Row count = 0;
  Row row = 0;
  Row edge_row = 0;  ///< About nine in ten of the rows lie nearer to `row` than this one.
  Point position{0.0};
  Point edge{0.0};
};

/// Finds where names belong: on a point in the densest part of their rows, which their mean need not be near.
class ClusterNames {
 public:
  /// `wanted` is whether to name the categories. If it is empty, annotations alone are named.
  void update(const Cloud& cloud, const RowState& rows, const Extent& extent, std::optional<bool> wanted);

  /// The largest first.
  const std::vector<ClusterName>& list() const { return list_; }

 private:
  /// The colouring, the rows on show and the annotations.
  std::tuple<std::shared_ptr<const Coloring>, SharedRows, SharedAnnotations> listed_for_;
  std::optional<std::uint64_t> placed_revision_;
  std::vector<ClusterName> list_;
};

}  // namespace nearglow
