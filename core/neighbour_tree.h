#pragma once

#include <array>
#include <bit>
#include <variant>

#include "core/length.h"
#include "core/neighbour_index.h"
#include "core/tiles.h"

/// The BVH of a NeighbourIndex, and the tests that both engines' traversals make on it.
///
/// Points are sorted along a Hilbert curve. Each 32 are a leaf, and each 32 leaves or nodes are the children
/// of a node, so the tree needs no pointers. A node's 32 boxes are tested at once, by a warp or by SIMD
/// lanes.
namespace nearglow {

inline constexpr unsigned tree_width = rough_children;
inline constexpr int most_tree_levels = 6;

template <class Item>
using PerChild = std::array<Item, tree_width>;

/// The last leaf, and the last node of each level, are padded with children at infinity that have no_row.
template <class Number, int Dimensions>
struct TreeLeaf {
  std::array<PerChild<Number>, Dimensions> along;
  PerChild<std::uint32_t> rows;

  NEARGLOW_PORTABLE Vec<Number, Dimensions> point(unsigned child) const {
    Vec<Number, Dimensions> stored;
    for (int axis = 0; axis < Dimensions; ++axis) {
      stored[axis] = along[axis][child];
    }
    return stored;
  }

  NEARGLOW_PORTABLE Hit hit(unsigned child, Vec<double, Dimensions> from) const {
    return Hit::at(length_of(Vec<double, Dimensions>(point(child)) - from), rows[child]);
  }

  NEARGLOW_PORTABLE void set(unsigned child, Vec<Number, Dimensions> stored, std::uint32_t row) {
    for (int axis = 0; axis < Dimensions; ++axis) {
      along[axis][child] = stored[axis];
    }
    rows[child] = row;
  }
};

template <class Number, int Dimensions>
struct TreeNode {
  std::array<PerChild<Number>, Dimensions> min;
  std::array<PerChild<Number>, Dimensions> max;
  PerChild<std::uint32_t> first_rows;  ///< The lowest row under each child, which settles ties between boxes.

  NEARGLOW_PORTABLE Box<Number, Dimensions> box(unsigned child) const {
    Box<Number, Dimensions> stored;
    for (int axis = 0; axis < Dimensions; ++axis) {
      stored.min[axis] = min[axis][child];
      stored.max[axis] = max[axis][child];
    }
    return stored;
  }

  NEARGLOW_PORTABLE void set(unsigned child, const Box<Number, Dimensions>& stored, std::uint32_t first_row) {
    for (int axis = 0; axis < Dimensions; ++axis) {
      min[axis][child] = stored.min[axis];
      max[axis][child] = stored.max[axis];
    }
    first_rows[child] = first_row;
  }
};

/// How many leaves and nodes a tree has. The children of level 0 are leaves, and the last level is the root.
struct TreeShape {
  Row rows = 0;  ///< Also those without a position, which the tree leaves out.
  unsigned points = 0;
  unsigned leaves = 0;
  int levels = 0;
  std::array<unsigned, most_tree_levels + 1> level_starts{};

  TreeShape() = default;
  TreeShape(Row all_rows, unsigned placed)
      : rows(all_rows), points(placed), leaves(static_cast<unsigned>(divide_up(placed, tree_width))) {
    Row children = leaves;
    do {
      children = std::max<Row>(divide_up(children, tree_width), 1);
      level_starts.at(levels + 1) = level_starts.at(levels) + static_cast<unsigned>(children);
      ++levels;
    } while (children > 1);
  }

  NEARGLOW_PORTABLE unsigned nodes_at(int level) const {
    return level_starts[level + 1] - level_starts[level];
  }

  /// How many leaves or nodes the nodes of a level have under them.
  NEARGLOW_PORTABLE unsigned children_at(int level) const {
    return level == 0 ? leaves : nodes_at(level - 1);
  }

  /// How many points are under a child of a node at `level`. `child` counts along its whole level.
  NEARGLOW_PORTABLE unsigned points_under(int level, unsigned child) const {
    constexpr int bits_per_level = std::countr_zero(tree_width);
    const int bits = bits_per_level * (level + 1);
    const Row first = std::min<Row>(Row{child} << bits, points);
    return static_cast<unsigned>(std::min<Row>(first + (Row{1} << bits), points) - first);
  }
};

/// A typed view of a tree's memory: its leaves, and then its nodes level by level.
template <class NumberT, int Dimensions>
struct NeighbourTree : TreeShape {
  using Number = NumberT;
  using Leaf = TreeLeaf<Number, Dimensions>;
  using Node = TreeNode<Number, Dimensions>;
  static constexpr int axis_count = Dimensions;

  std::byte* memory = nullptr;

  std::size_t bytes() const { return leaves * sizeof(Leaf) + level_starts.at(levels) * sizeof(Node); }

  NEARGLOW_PORTABLE Leaf& leaf(unsigned index) const { return reinterpret_cast<Leaf*>(memory)[index]; }
  NEARGLOW_PORTABLE Node& node(int level, unsigned index) const {
    return reinterpret_cast<Node*>(memory + leaves * sizeof(Leaf))[level_starts[level] + index];
  }
};

template <class Points>
using TreeOf = NeighbourTree<typename Points::Number, Points::axis_count>;

using AnyTree = std::variant<NeighbourTree<float, 2>, NeighbourTree<float, 3>, NeighbourTree<double, 2>,
                             NeighbourTree<double, 3>>;

/// A place to search from, among points of one type.
template <class Number, int Dimensions>
class TreePlace {
 public:
  using Leaf = TreeLeaf<Number, Dimensions>;
  using Node = TreeNode<Number, Dimensions>;

  Vec<double, Dimensions> position;

  NEARGLOW_PORTABLE explicit TreePlace(Vec<double, Dimensions> exact) : position(exact) {
    constexpr double largest = std::numeric_limits<Number>::max();
    for (int axis = 0; axis < Dimensions; ++axis) {
      high_[axis] = static_cast<Number>(std::clamp(exact[axis], -largest, largest));
      low_[axis] = static_cast<Number>(std::clamp(exact[axis] - high_[axis], -largest, largest));
    }
  }

  NEARGLOW_PORTABLE TreePlace(const Positions& places, Row row) : TreePlace(read(places, row)) {}

  NEARGLOW_PORTABLE static Vec<double, Dimensions> read(const Positions& places, Row row) {
    if (places.type == NumberType::float32) return TypedPositions<float, Dimensions>{places}[row];
    return TypedPositions<double, Dimensions>{places}[row];
  }

  NEARGLOW_PORTABLE bool is_finite() const { return Box<double, Dimensions>::has_position(position); }

  NEARGLOW_PORTABLE Key rough(const Leaf& leaf, unsigned child) const {
    Number squared = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Number step = step_to(leaf.along[axis][child], axis);
      squared += step * step;
    }
    return rough_key(static_cast<float>(squared), child);
  }

  NEARGLOW_PORTABLE Vec<double, Dimensions> exact_step(const Leaf& leaf, unsigned child) const {
    return Vec<double, Dimensions>(leaf.point(child)) - position;
  }

  NEARGLOW_PORTABLE Hit exact(const Leaf& leaf, unsigned child) const { return leaf.hit(child, position); }

  /// These give the nearest spot of a child's box, or with `Farthest` its farthest corner. Rounding is
  /// monotonic, so the exact ones bound the hits of the child's points with no epsilon.
  template <bool Farthest = false>
  NEARGLOW_PORTABLE Key rough(const Node& node, unsigned child) const {
    Number squared = 0;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Number step =
          reach<Farthest>(step_to(node.min[axis][child], axis), step_to(node.max[axis][child], axis));
      squared += step * step;
    }
    return rough_key(static_cast<float>(squared), child);
  }

  template <bool Farthest = false>
  NEARGLOW_PORTABLE Vec<double, Dimensions> exact_step(const Node& node, unsigned child) const {
    Vec<double, Dimensions> step;
    for (int axis = 0; axis < Dimensions; ++axis) {
      step[axis] =
          reach<Farthest>(node.min[axis][child] - position[axis], node.max[axis][child] - position[axis]);
    }
    return step;
  }

  template <bool Farthest = false>
  NEARGLOW_PORTABLE Hit exact(const Node& node, unsigned child) const {
    return Hit::at(length_of(exact_step<Farthest>(node, child)), node.first_rows[child]);
  }

  /// Whether a point, or every point of a child, is within a radius: a limit from HitLimit::up_to.
  NEARGLOW_PORTABLE bool admits(const Leaf& leaf, unsigned child, const HitLimit& limit) const {
    const Key key = rough(leaf, child);
    return key < limit.passes_below || (key <= limit.fails_above && exact(leaf, child) < limit.hit);
  }
  NEARGLOW_PORTABLE bool admits_all(const Node& node, unsigned child, const HitLimit& limit) const {
    const Key key = rough<true>(node, child);
    return key < limit.passes_below || (key <= limit.fails_above && exact<true>(node, child) < limit.hit);
  }

 private:
  template <bool Farthest, class Real>
  NEARGLOW_PORTABLE static Real reach(Real to_min, Real to_max) {
    if constexpr (Farthest) return -to_min > to_max ? -to_min : to_max;
    return Interval<Real>{to_min, to_max}.gap();
  }

  NEARGLOW_PORTABLE Number step_to(Number coordinate, int axis) const {
    const Number step = coordinate - high_[axis];
    return std::is_same_v<Number, float> ? step - low_[axis] : step;
  }

  /// The position in two parts, so that steps to nearby points are accurate however far both are from zero.
  Vec<Number, Dimensions> high_;
  Vec<Number, Dimensions> low_;
};

template <class Tree>
using PlaceIn = TreePlace<typename Tree::Number, Tree::axis_count>;

}  // namespace nearglow
