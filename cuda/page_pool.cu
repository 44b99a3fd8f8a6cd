#include "cuda/page_pool.cuh"

#include <cstring>

#include "core/error.h"
#include "core/progress_range.h"

namespace nearglow {

PagePool::PagePool(const Device& device, const PackedSet& set, std::size_t spare_bytes)
    : device_(device),
      set_(set),
      spare_bytes_(spare_bytes),
      refs_(set.pages().size()),
      staging_(allocate_pinned<Page>(2 * staged_pages)) {
  add_slabs(least_pages);
  std::ranges::reverse(free_);  // So that the coarse levels, which come first, are in the slabs that stay.
}

void PagePool::add_slabs(std::size_t least) {
  since_resizing_ = {};
  const std::uint64_t bytes = free_device_bytes() + capacity_ * sizeof(DevicePage);
  const std::size_t room = (bytes - std::min(spare_bytes_, bytes / 4)) / sizeof(DevicePage);
  const std::size_t wanted = std::min(refs_.size(), std::max(room, least));
  // Small slabs let the pool shrink. One of this many pages nearly fills the driver's blocks of 2 MB.
  const std::size_t slab_pages = std::clamp<std::size_t>(wanted / 8, least_pages, 499);
  while (capacity_ < wanted) {
    const std::size_t count = std::min(slab_pages, wanted - capacity_);
    slabs_.push_back({allocate_device<DevicePage>(count, "sorted points"), count});
    for (std::size_t i = 0; i < count; ++i) {
      free_.push_back(slabs_.back().pages.get() + i);
    }
    capacity_ += count;
  }
}

void PagePool::grow() {
  if (capacity_ == refs_.size() || since_resizing_.seconds() < 1) return;
  try {
    add_slabs(0);
  } catch (const OutOfMemory&) {
    return;  // Another program was quicker.
  }
}

void PagePool::touch(std::span<const PageIndex> pages) {
  if (capacity_ == refs_.size()) return;
  for (const PageIndex page : pages) {
    if (holds(page)) order_.use(page, level_of(page));
  }
}

void PagePool::evict(PageIndex page) {
  order_.remove(page, level_of(page));
  free_.push_back(std::exchange(refs_[page], {}).address);
}

std::vector<PageIndex> PagePool::page_in(std::span<const PageIndex> pages) {
  std::vector<PageIndex> missing;
  std::ranges::copy_if(pages, std::back_inserter(missing), [&](PageIndex page) { return !holds(page); });
  if (free_.size() < missing.size()) {
    // The batch's own pages must not make the room.
    for (const PageIndex page : pages) {
      order_.remove(page, level_of(page));
    }
    while (free_.size() < missing.size())
      evict(order_.next_to_go());
  }
  touch(pages);
  for (std::size_t done = 0; done < missing.size(); done += staged_pages) {
    upload(std::span(missing).subspan(done, std::min(staged_pages, missing.size() - done)));
  }
  return missing;
}

void PagePool::upload(std::span<const PageIndex> pages) {
  Page* half = staging_.get() + next_half_ * staged_pages;
  Progress unwatched;
  in_parallel(pages.size(), 1, ProgressRange(unwatched), [&](std::size_t i, std::size_t /*end*/) {
    std::memcpy(half + i, set_.store().get(set_.pages()[pages[i]].stored).get(), sizeof(Page));
  });
  device_.finish();  // The other half is free once this returns.
  next_half_ = 1 - next_half_;
  for (std::size_t i = 0; i < pages.size(); ++i) {
    NEARGLOW_CHECK(
        cudaMemcpyAsync(free_.back(), half + i, sizeof(Page), cudaMemcpyHostToDevice, device_.stream()));
    refs_[pages[i]] = {free_.back(), set_.pages()[pages[i]].tiles};
    free_.pop_back();
    order_.use(pages[i], level_of(pages[i]));
  }
}

bool PagePool::shrink(std::size_t bytes) {
  if (slabs_.size() <= 1) return false;
  since_resizing_ = {};
  device_.finish();
  for (std::size_t freed = 0; freed < bytes && slabs_.size() > 1; slabs_.pop_back()) {
    const std::size_t count = slabs_.back().count;
    const auto is_in_slab = [first = slabs_.back().pages.get(), count](DevicePage* address) {
      return !std::less()(address, first) && std::less()(address, first + count);
    };
    for (PageIndex page = 0; page < refs_.size(); ++page) {
      if (holds(page) && is_in_slab(refs_[page].address)) evict(page);
    }
    std::erase_if(free_, is_in_slab);
    capacity_ -= count;
    freed += count * sizeof(DevicePage);
  }
  return true;
}

}  // namespace nearglow
