#pragma once

#include <atomic>
#include <deque>

#include "core/buffer.h"
#include "core/progress_range.h"
#include "packed/packed_set.h"
#include "packed/partition.h"

namespace nearglow {

/// Makes a PackedSet by a distribution sort, in bounded memory. As rows arrive they are packed, unsorted,
/// into the pages of their buckets, which are cells of a Partition. Each bucket is then sorted by itself, and
/// its new pages take the place of the old.
class Packer {
 public:
  struct Plan {
    Row rows = 0;
    int dimensions = 2;
    std::vector<Point> sample;  ///< Finite positions from all over the source.
    Lattices lattices;
    std::string cache_key;  ///< Empty if the set cannot be known again.
    PackingLimits limits;
  };

  explicit Packer(Plan plan);

  /// Adds the rows from `first` on. Many threads may call it at once, with any rows, and all must be added
  /// once. `coordinates` are interleaved, and `colors` has one for each row or none. Returns how many have a
  /// position.
  Row add(Row first, std::span<const double> coordinates, std::span<const PackedColor> colors);

  /// Whether float32 holds every position that was added. widen() has the set be float64 all the same.
  bool is_narrow() const { return are_all_float32_; }
  void widen() { are_all_float32_ = false; }

  /// Throws Cancelled.
  std::shared_ptr<PackedSet> finish(bool has_colors, std::string annex, const ProgressRange& progress);

 private:
  struct Bucket {
    Bucket(PageStore& store, int of_level) : level(of_level), pages(store, of_level, Page::most_tiles) {}

    int level;
    std::mutex mutex;
    std::vector<LoosePoint> waiting;  ///< Fewer than a tile.
    PageWriter pages;
  };

  /// Notes the number type of some rows, and the landmarks among them.
  void take_note(Row first, std::span<const double> coordinates);
  template <int Dimensions>
  Row distribute(Row first, std::span<const double> coordinates, std::span<const PackedColor> colors);
  void add_to(Bucket& bucket, std::span<const LoosePoint> points) const;
  /// Sorts neighbouring buckets of one level into shared pages.
  std::vector<PageInfo> sort_buckets(std::size_t first, std::size_t last, Buffer<LoosePoint>& room,
                                     const ProgressRange& progress);
  void write_sorted(std::span<const LoosePoint> points, PageWriter& pages,
                    const ProgressRange& progress) const;

  NumberType type() const { return are_all_float32_ ? NumberType::float32 : NumberType::float64; }

  Plan plan_;
  Partition partition_;
  std::size_t sorted_rows_;  ///< The most that a thread sorts at once. A larger bucket is sorted in parts.
  std::unique_ptr<PageStore> store_;
  std::deque<Bucket> buckets_;
  std::array<std::uint32_t, lod_levels + 1> first_buckets_{};  ///< Of each level.
  std::vector<std::pair<Row, Point>> landmarks_;
  std::atomic<bool> are_all_float32_ = true;
};

}  // namespace nearglow
