#pragma once

#include <functional>

#include "core/point_array.h"
#include "core/row_set.h"
#include "packed/page_writer.h"

namespace nearglow {

/// How much room a packed set may take. None of it changes a result.
struct PackingLimits {
  std::uint64_t memory_bytes = UINT64_MAX;  ///< For its pages, and for sorting them.
  CacheSettings cache;

  Row bucket_rows = 3 << 17;  ///< About how many points are sorted together.
  unsigned page_tiles = Page::most_tiles;

  std::size_t memory_pages() const { return std::max<std::size_t>(memory_bytes / Page::size_bytes, 4); }
};

/// An index into PackedSet::pages().
using PageIndex = std::uint32_t;

/// Still points, sorted and packed into pages, in memory or on disk. Once it is shared it never changes, and
/// any thread may read it. Rows that have no position are in no page.
class PackedSet {
 public:
  /// All but the pages' bytes.
  struct Index {
    Row rows = 0;
    int dimensions = 2;
    NumberType type = NumberType::float32;
    bool has_colors = false;
    std::vector<Lattice> lattices;
    std::vector<PageInfo> pages;  ///< By level, and then in spatial order.
    /// The positions of rows that are often asked for, which spare a search through the pages.
    std::vector<std::pair<Row, Point>> landmarks;
    std::string annex;  ///< What its source wants back with it from the cache.
  };

  /// The store must be sealed.
  PackedSet(Index index, std::unique_ptr<PageStore> store);

  /// The set that was kept under this key, or null.
  static std::shared_ptr<PackedSet> from_cache(const std::string& key, const PackingLimits& limits);
  /// Keeps it for from_cache(), if its pages are on disk.
  void keep_in_cache() const;

  /// Lets positions_of() ask the source for a few rows, which is quicker than a search. If `read` throws an
  /// Error, the pages answer.
  void read_single_rows_with(std::function<Point(Row)> read) { read_row_ = std::move(read); }

  const Index& index() const { return index_; }
  const std::vector<PageInfo>& pages() const { return index_.pages; }
  const Bounds& bounds() const { return bounds_; }
  PageStore& store() const { return *store_; }

  /// It has the set's number type and dimensions, for with_type(), and no data.
  Positions layout() const { return {.dimensions = index_.dimensions, .type = index_.type}; }

  /// A BVH over the pages. The nodes of height 0 are the pages, in their order.
  struct Node {
    Bounds bounds;
    PageIndex first_page = 0;
    PageIndex last_page = 0;  ///< One past it.
    std::uint32_t first_child = 0;
    std::uint32_t children = 0;

    template <class Points>
    auto box() const {
      using Value = typename Points::Value;
      return Box<typename Points::Number, Points::axis_count>{Value(bounds.min), Value(bounds.max), 1};
    }
  };
  const std::vector<Node>& nodes() const { return nodes_; }
  /// A level with no pages has none.
  std::optional<std::uint32_t> root(int level) const { return roots_.at(level); }

  /// Calls `visit` with each tile of a page, and waits for the disk if need be.
  void for_each_tile(PageIndex page, const std::function<void(const TileView&)>& visit) const;
  /// The same for each page that `wants`, on all threads.
  void for_each_tile(const std::function<bool(PageIndex)>& wants,
                     const std::function<void(const TileView&)>& visit) const;

  /// Each of these reads the pages whose range of rows calls for it. A row with no position gives NaN.
  std::vector<Point> positions_of(std::span<const Row> rows) const;
  std::vector<PackedColor> colors_of(std::span<const Row> rows) const;
  Bounds bounds_of(const RowSet& rows) const;
  RowSet placed_rows() const;
  /// All positions in the order of their rows. Throws OutOfMemory.
  PointArray unpacked() const;

 private:
  void add_tree(int level, PageIndex first, PageIndex last);
  /// Calls `found` with the index in `rows` of each that has a position, and its tile and place there.
  void find_rows(std::span<const Row> rows,
                 const std::function<void(std::size_t, const TileView&, unsigned)>& found) const;

  Index index_;
  std::unique_ptr<PageStore> store_;
  std::function<Point(Row)> read_row_;
  Bounds bounds_;
  std::vector<Node> nodes_;
  std::array<std::optional<std::uint32_t>, lod_levels> roots_;
};

/// A point of a tile, whatever the set's number type.
Point point_in(const TileView& tile, unsigned index, const Positions& layout);

}  // namespace nearglow
