#pragma once

#include "cpu/splatter.h"
#include "packed/paged_points.h"

namespace nearglow {

/// Packed points on the CPU, which reads the pages where their store has them.
class CpuPages final : public PagedPoints {
 public:
  explicit CpuPages(std::shared_ptr<const PackedSet> packed) : PagedPoints(std::move(packed)) {}

  bool drop_index() override { return false; }

 private:
  std::size_t capacity() const override { return set().store().capacity(); }
  std::size_t batch_pages() const override;
  bool holds(PageIndex page) const override { return set().store().is_in_memory(set().pages()[page].stored); }
  bool holds_all() const override { return set().store().file() == nullptr; }
  /// The threads that use a page read it, if need be.
  void page_in(Pages /*pages*/) override {}
  void restyle(const Style& /*style*/) override {}

  void clear_picture(const Drawing& drawing) override;
  void add_to_picture(Pages pages, LodSlice slice, const Drawing& drawing) override;
  void resolve_picture(const Drawing& drawing) override { splatter_.resolve(drawing, info().mode); }
  void write_canvas(const Canvas& canvas, std::span<const std::byte> bytes) override;
  void search(Pages pages, const Metric& metric, Key limit, PageHit* hits) override;

  template <class Points>
  void splat_page(PageIndex page, LodSlice slice, const Drawing& drawing, void* accumulators);

  Splatter splatter_;
};

}  // namespace nearglow
