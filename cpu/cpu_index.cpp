#include "cpu/cpu_index.h"

#include <hwy/cache_control.h>

#include "core/curve_sort.h"
#include "core/text.h"
#include "cpu/packet_search.h"

namespace nearglow {
namespace {

/// Copies a leaf's points, and describes it to its parent.
template <class Points>
void build_leaf(const Points& points, const CurveOrder& order, const TreeOf<Points>& tree, unsigned index) {
  Box<typename Points::Number, Points::axis_count> box;
  std::uint32_t first_row = no_row;
  for (unsigned child = 0; index < tree.leaves && child < tree_width; ++child) {
    const Row slot = Row{index} * tree_width + child;
    if (slot >= tree.points) {
      tree.leaf(index).set(child, typename Points::Value(INFINITY), no_row);
      continue;
    }
    const Row ahead = order.row_at(std::min<Row>(slot + tree_width, tree.points - 1));
    hwy::Prefetch(points.axes[0] + ahead * points.stride_bytes);
    const auto point = points[order.row_at(slot)];
    tree.leaf(index).set(child, point, order.row_at(slot));
    box.add(point);
    first_row = std::min(first_row, order.row_at(slot));
  }
  tree.node(0, index / tree_width).set(index % tree_width, box, first_row);
}

template <class Tree>
void build_level(const Tree& tree, int level) {
  for (unsigned index = 0; index < tree.nodes_at(level) * tree_width; ++index) {
    Box<typename Tree::Number, Tree::axis_count> box;
    std::uint32_t first_row = no_row;
    for (unsigned child = 0; index < tree.nodes_at(level - 1) && child < tree_width; ++child) {
      box.add(tree.node(level - 1, index).box(child));
      first_row = std::min(first_row, tree.node(level - 1, index).first_rows[child]);
    }
    tree.node(level, index / tree_width).set(index % tree_width, box, first_row);
  }
}

}  // namespace

CpuIndex::CpuIndex(const Positions& positions, const RowSet* kept, const ProgressRange& progress) {
  const CurveOrder order = sort_along_curve(positions, kept, progress);
  with_type(positions, [&]<class Points>(const Points& points) {
    TreeOf<Points> tree{{points.count, order.placed}};
    memory_ = Buffer<std::byte>(tree.bytes(), "an index of " + counted(order.placed, "point"));
    tree.memory = memory_.data();
    in_parallel(std::size_t{tree.nodes_at(0)} * tree_width, 1024, progress, [&](Row first, Row last) {
      for (Row leaf = first; leaf < last; ++leaf) {
        build_leaf(points, order, tree, static_cast<unsigned>(leaf));
      }
    });
    for (int level = 1; level < tree.levels; ++level) {
      build_level(tree, level);
    }
    tree_ = tree;
  });
}

void CpuIndex::search(const Positions& places, const NeighbourQuery& query, const ProgressRange& progress) {
  if (places.memory != Memory::host) throw UsageError("an index in host memory needs its places there too");
  // In this order, a place finds in the cache most of what it reads.
  const CurveOrder order = sort_along_curve(places, nullptr, progress);
  const Row run_places = std::clamp<Row>(std::min(places.count / 64, (Row{1} << 16) / (query.k + 1)), 1, 256);
  // Packets pay if there is a place for every so many points.
  constexpr Row most_points_per_place = 32;
  const Row points = std::visit([](const TreeShape& shape) { return shape.points; }, tree_);
  const bool uses_packets =
      query.k >= 1 && query.k <= most_simd_packet_k && places.count * most_points_per_place >= points;
  in_parallel(places.count, run_places, progress, [&](Row first, Row last) {
    (uses_packets ? search_packets : search_places)(
        {tree_, places, order.items.span().subspan(first, last - first), progress}, query);
  });
}

}  // namespace nearglow
