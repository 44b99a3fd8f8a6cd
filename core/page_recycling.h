#pragma once

#include <cstddef>

namespace nearglow {

/// While one of these lives, a large Buffer that is freed keeps its pages for the next of the same size. The
/// system clears fresh pages, which costs as much as filling them, and a trajectory needs the same arrays for
/// every frame.
///
/// An allocation that finds no match first frees as many spare bytes as it takes, so the Buffers' peak does
/// not grow.
class PageRecycling {
 public:
  /// Allows `most_bytes` more of spare pages in the process.
  explicit PageRecycling(std::size_t most_bytes);
  PageRecycling(const PageRecycling&) = delete;
  PageRecycling& operator=(const PageRecycling&) = delete;
  ~PageRecycling();

 private:
  std::size_t most_bytes_;
};

/// Null unless a block of just this size is spare.
void* take_spare_pages(std::size_t bytes);

/// Keeps a block from allocate_pages if there is room for it, and otherwise frees it.
void recycle_pages(void* pages, std::size_t bytes);

}  // namespace nearglow
