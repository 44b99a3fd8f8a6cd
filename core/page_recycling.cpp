#include "core/page_recycling.h"

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "core/system.h"

namespace nearglow {
namespace {

struct FreePages {
  std::size_t bytes;
  void operator()(void* pages) const { free_pages(pages, bytes); }
};
using PageBlock = std::unique_ptr<void, FreePages>;

std::size_t size_of_block(const PageBlock& block) {
  return block.get_deleter().bytes;
}

struct SparePages {
  std::mutex mutex;
  std::list<PageBlock> blocks;  ///< The oldest first.
  std::size_t bytes = 0;
  std::size_t most_bytes = 0;

  /// Removes the oldest blocks until at most `kept_bytes` are left. The caller frees them after it unlocks.
  std::list<PageBlock> trim_to(std::size_t kept_bytes) {
    std::list<PageBlock> removed;
    while (bytes > kept_bytes) {
      bytes -= size_of_block(blocks.front());
      removed.splice(removed.end(), blocks, blocks.begin());
    }
    return removed;
  }
};

/// Never destroyed, since a static Buffer may be freed after it would be.
SparePages& spare_pages() {
  static auto* const spare = new SparePages;
  return *spare;
}

}  // namespace

PageRecycling::PageRecycling(std::size_t most_bytes) : most_bytes_(most_bytes) {
  const std::scoped_lock lock(spare_pages().mutex);
  spare_pages().most_bytes += most_bytes;
}

PageRecycling::~PageRecycling() {
  SparePages& spare = spare_pages();
  std::list<PageBlock> freed;
  const std::scoped_lock lock(spare.mutex);
  freed = spare.trim_to(spare.most_bytes -= most_bytes_);
}

void* take_spare_pages(std::size_t& bytes) {
  SparePages& spare = spare_pages();
  std::list<PageBlock> freed;
  const std::scoped_lock lock(spare.mutex);
  // The newest is the likeliest to be in a cache.
  const auto found = std::find_if(spare.blocks.rbegin(), spare.blocks.rend(), [&](const PageBlock& block) {
    return size_of_block(block) >= bytes && size_of_block(block) - bytes <= bytes / 8;
  });
  if (found == spare.blocks.rend()) {
    if (bytes <= spare.most_bytes) bytes = std::min(bytes + bytes / 32, spare.most_bytes);
    if (spare.bytes > 0 && bytes > free_host_bytes()) freed = spare.trim_to(0);
    return nullptr;
  }
  bytes = size_of_block(*found);
  void* const pages = found->release();
  spare.blocks.erase(std::next(found).base());
  spare.bytes -= bytes;
  return pages;
}

void recycle_pages(void* pages, std::size_t bytes) {
  SparePages& spare = spare_pages();
  PageBlock block(pages, {bytes});
  std::list<PageBlock> freed;
  const std::scoped_lock lock(spare.mutex);
  if (bytes > spare.most_bytes) return;
  freed = spare.trim_to(spare.most_bytes - bytes);
  spare.blocks.push_back(std::move(block));
  spare.bytes += bytes;
}

}  // namespace nearglow
