#pragma once

#include "core/stopwatch.h"
#include "cuda/launcher.cuh"
#include "packed/packed_set.h"
#include "packed/tile_summary.h"

namespace nearglow {

/// A page in device memory.
struct DevicePage {
  Page page;
  std::array<TileSummary, Page::most_tiles> summaries;  ///< Only under a style that reads rows.
};

struct PageRef {
  DevicePage* address = nullptr;
  unsigned tiles = 0;
};

/// Holds as many of a set's pages in device memory as there is room for.
class PagePool {
 public:
  /// Leaves `spare_bytes` free, or a quarter of the free memory if that is less. Throws OutOfMemory.
  PagePool(const Device& device, const PackedSet& set, std::size_t spare_bytes);

  std::size_t capacity() const { return capacity_; }
  bool holds(PageIndex page) const { return refs_[page].address != nullptr; }
  bool holds_all() const { return order_.size() == refs_.size(); }
  PageRef operator[](PageIndex page) const { return refs_[page]; }

  /// Notes that pages are in use, so that they are the last to go.
  void touch(std::span<const PageIndex> pages);

  /// Starts uploading those that it lacks, and returns them. They must be at most a quarter of the capacity,
  /// or all fit.
  std::vector<PageIndex> page_in(std::span<const PageIndex> pages);

  /// Takes memory that has become free, unless it has only just given some up.
  void grow();

  /// Frees about `bytes`, and gives up the pages there. False if it is as small as it can be.
  bool shrink(std::size_t bytes);

 private:
  /// A pool of fewer could not hold a batch beside the coarse levels.
  static constexpr std::size_t least_pages = 8;
  static constexpr std::size_t staged_pages = 64;

  void add_slabs(std::size_t least);
  int level_of(PageIndex page) const { return set_.pages()[page].stored.level; }
  void evict(PageIndex page);
  void upload(std::span<const PageIndex> pages);

  const Device& device_;
  const PackedSet& set_;
  std::size_t spare_bytes_;
  Stopwatch since_resizing_;

  struct Slab {
    DeviceArray<DevicePage> pages;
    std::size_t count;
  };
  std::vector<Slab> slabs_;
  std::size_t capacity_ = 0;
  std::vector<DevicePage*> free_;
  std::vector<PageRef> refs_;
  UseOrder order_;

  /// Double buffering: threads copy pages into one half while the other crosses the bus.
  PinnedArray<Page> staging_;
  std::size_t next_half_ = 0;
};

}  // namespace nearglow
