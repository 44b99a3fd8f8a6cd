#include "cuda/cuda_pages.cuh"

#include <numeric>

#include "core/error.h"

namespace nearglow {
namespace {

/// For the pictures, OpenGL and other programs.
constexpr std::size_t spare_bytes = 512 << 20;

}  // namespace

CudaPages::CudaPages(Launcher& launcher, std::shared_ptr<const PackedSet> packed)
    : PagedPoints(std::move(packed)),
      launcher_(launcher),
      list_(allocate_device<PageRef>(set().pages().size(), "sorted points")),
      context_{set().layout(), lattices_.add(std::span(set().index().lattices)).data(), style()},
      pool_(launcher.device(), set(), spare_bytes) {
  // Pages on disk are left until a view wants them.
  if (set().store().file() != nullptr) return;
  std::vector<PageIndex> first_pages(pool_.capacity());
  std::iota(first_pages.begin(), first_pages.end(), 0);
  pool_.page_in(first_pages);
}

std::size_t CudaPages::batch_pages() const {
  const std::size_t room = std::min(capacity(), set().store().capacity()) / 4;
  return std::clamp<std::size_t>(room, 1, most_searched_pages);
}

std::span<const PageRef> CudaPages::listed(Pages pages) {
  std::vector<PageRef> refs(pages.size());
  std::ranges::transform(pages, refs.begin(), [&](PageIndex page) { return pool_[page]; });
  // CUDA has read pageable memory by the time that this returns, and the stream keeps the copy in order.
  NEARGLOW_CHECK(cudaMemcpyAsync(list_.get(), refs.data(), refs.size() * sizeof(PageRef),
                                 cudaMemcpyHostToDevice, launcher_.device().stream()));
  return {list_.get(), refs.size()};
}

void CudaPages::summarize(Pages pages) {
  if (context_.style.reads_rows() && !pages.empty()) summarize_pages(launcher_, listed(pages), context_);
}

void CudaPages::with_room(const std::function<void()>& allocate) {
  while (true) {
    try {
      return allocate();
    } catch (const OutOfMemory&) {
      if (!drop_index()) throw;
    }
  }
}

void CudaPages::restyle(const Style& style) {
  launcher_.device().finish();
  // A byte for each row is the largest of the arrays, and most changes leave it as it is.
  const bool keeps_codes = style.has_same_colors && codes_ && !style.codes.empty();
  std::unique_ptr<Uploads> codes;
  std::unique_ptr<Uploads> others;
  Style uploaded;
  with_room([&] {
    codes = std::make_unique<Uploads>(launcher_.device(), "the points' colours");
    others = std::make_unique<Uploads>(launcher_.device(), "the points' style");
    Style without_codes = style;
    without_codes.codes = {};
    uploaded = others->add(without_codes);
    uploaded.codes = keeps_codes ? context_.style.codes : codes->add(style.codes);
  });
  if (!keeps_codes) codes_ = style.codes.empty() ? nullptr : std::move(codes);
  style_arrays_ = std::move(others);
  context_.style = uploaded;

  std::vector<PageIndex> held;
  for (PageIndex page = 0; page < set().pages().size(); ++page) {
    if (holds(page)) held.push_back(page);
  }
  summarize(held);
}

void CudaPages::clear_picture(const Drawing& drawing) {
  context_.style.height_colors = style().height_colors;
  with_room([&] { accumulators_.clear(drawing, info().mode); });
  pool_.grow();
}

void CudaPages::add_to_picture(Pages pages, LodSlice slice, const Drawing& drawing) {
  pool_.touch(pages);
  const std::span<const PageRef> refs = listed(pages);
  const AccumulateMode mode = info().mode;
  constexpr Row page_rows = Page::most_tiles * tile_rows;
  const std::size_t launch_pages = mode == AccumulateMode::shade
                                       ? std::max<Row>(accumulators_.most_launch_rows() / page_rows, 1)
                                       : refs.size();
  for (std::size_t done = 0; done < refs.size(); done += launch_pages) {
    const std::span<const PageRef> some = refs.subspan(done, std::min(launch_pages, refs.size() - done));
    splat_pages(launcher_, some, context_, slice, mode, drawing, accumulators_.image());
    accumulators_.carry(some.size() * page_rows);
  }
}

void CudaPages::resolve_picture(const Drawing& drawing) {
  with_room([&] {
    canvas_.fill(drawing, info().canvas_bytes(drawing),
                 [&](const Drawing& on_device) { accumulators_.resolve(on_device); });
  });
  launcher_.device().finish();
}

void CudaPages::write_canvas(const Canvas& canvas, std::span<const std::byte> bytes) {
  launcher_.device().copy(canvas.data, bytes.data(), bytes.size());
}

void CudaPages::search(Pages pages, const Metric& metric, Key limit, PageHit* hits) {
  pool_.touch(pages);
  std::array<PageRef, most_searched_pages> refs;
  std::ranges::transform(pages, refs.begin(), [&](PageIndex page) { return pool_[page]; });
  search_pages(launcher_, {refs.data(), pages.size()}, context_, metric, limit, hits_.get());
  std::copy_n(hits_.get(), pages.size(), hits);
}

}  // namespace nearglow
