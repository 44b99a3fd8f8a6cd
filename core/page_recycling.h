#pragma once

#include <cstddef>

namespace nearglow {

/// While one of these lives, a large Buffer that is freed keeps its pages for the next of about its size. The
/// system clears fresh pages, which costs as much as filling them, and a trajectory needs the same arrays for
/// every frame.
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

/// A spare block of at least `bytes`, which is set to its size. If there is none, the result is null, and
/// `bytes` is what to allocate, so that the block can later serve a frame with a few more points.
void* take_spare_pages(std::size_t& bytes);

/// Keeps a block from allocate_pages if there is room for it, and otherwise frees it.
void recycle_pages(void* pages, std::size_t bytes);

}  // namespace nearglow
