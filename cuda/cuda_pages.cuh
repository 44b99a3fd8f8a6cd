#pragma once

#include "cuda/device_canvas.h"
#include "cuda/page_passes.cuh"

namespace nearglow {

/// Packed points on a GPU, which holds as many of their pages as it has room for.
class CudaPages final : public PagedPoints {
 public:
  /// Throws OutOfMemory.
  CudaPages(Launcher& launcher, std::shared_ptr<const PackedSet> packed);

  bool drop_index() override { return pool_.shrink(pool_.capacity() * sizeof(DevicePage) / 8); }

 private:
  std::size_t capacity() const override { return pool_.capacity(); }
  std::size_t batch_pages() const override;
  bool holds(PageIndex page) const override { return pool_.holds(page); }
  bool holds_all() const override { return pool_.holds_all(); }
  void page_in(Pages pages) override { summarize(pool_.page_in(pages)); }
  void restyle(const Style& style) override;

  void clear_picture(const Drawing& drawing) override;
  void add_to_picture(Pages pages, LodSlice slice, const Drawing& drawing) override;
  void resolve_picture(const Drawing& drawing) override;
  void write_canvas(const Canvas& canvas, std::span<const std::byte> bytes) override;
  void search(Pages pages, const Metric& metric, Key limit, PageHit* hits) override;

  /// Lists pages in device memory, until the next call.
  std::span<const PageRef> listed(Pages pages);
  void summarize(Pages pages);
  /// Gives up pages until `allocate` has room.
  void with_room(const std::function<void()>& allocate);

  Launcher& launcher_;
  DeviceArray<PageRef> list_;
  Uploads lattices_{launcher_.device(), "sorted points"};
  PageContext context_;
  std::unique_ptr<Uploads> codes_;
  std::unique_ptr<Uploads> style_arrays_;  ///< The others.
  PinnedArray<PageHit> hits_ = allocate_pinned<PageHit>(most_searched_pages);
  DeviceAccumulators accumulators_{launcher_};
  DeviceCanvas canvas_{launcher_.device()};
  PagePool pool_;  // Last, since it takes what memory is left.
};

}  // namespace nearglow
