#include "cpu/cpu_pages.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "cpu/passes.h"

namespace nearglow {
namespace {

void add_summary(const TileSummary& summary, const Footprint& pixel, LodSlice slice, const Drawing& drawing,
                 AccumulateMode mode, void* accumulators) {
  const std::size_t index = summary.layer() * drawing.projection.pixels() +
                            std::size_t{pixel.y_px} * drawing.projection.screen_px().x + pixel.x_px;
  with_mode(mode, [&](auto kind) {
    auto& words = static_cast<Accumulator<kind()>*>(accumulators)[index].words;
    for (int word = 0; word < std::ssize(words); ++word) {
      words[word] += summary.share(word, slice);
    }
  });
}

}  // namespace

std::size_t CpuPages::batch_pages() const {
  return std::min<std::size_t>(16 * tbb::this_task_arena::max_concurrency(), capacity() / 4);
}

void CpuPages::clear_picture(const Drawing& drawing) {
  const std::size_t pages_bytes = std::min<std::size_t>(capacity(), 1 << 14) * Page::size_bytes;
  splatter_.clear(drawing, info().mode, set().bounds().points, pages_bytes / 8);
}

template <class Points>
void CpuPages::splat_page(PageIndex page, LodSlice slice, const Drawing& drawing, void* accumulators) {
  const PointSetInfo points = info();
  const bool has_colors = !style().is_plain();
  Drawing whole = drawing;
  whole.lod = {};
  // Thin slices of several tiles are splatted together.
  std::array<typename Points::Value, 2 * tile_rows> positions;
  std::array<PackedColor, 2 * tile_rows> colors;
  unsigned count = 0;
  const auto positions_at = [&](unsigned first, unsigned rows) {
    return Positions::interleaved(&positions[first], rows, points.dimensions, points.type);
  };
  const auto flush = [&] {
    splat_rows({positions_at(0, std::exchange(count, 0)), has_colors ? colors.data() : nullptr}, whole,
               points.mode, accumulators);
  };

  unsigned number = 0;
  set().for_each_tile(page, [&](const TileView& tile) {
    const Footprint footprint(
        drawing.projection(tile.header().box<typename Points::Number, Points::axis_count>()),
        drawing.projection);
    const unsigned place = number++;
    if (footprint.pixels() == 0) return;
    if (points.mode != AccumulateMode::depth && footprint.is_one_pixel()) {
      const TileSummary summary = summary_of(page, place, tile);
      if (summary.layers == 0) return;
      if (summary.has_one_layer())
        return add_summary(summary, footprint, slice, drawing, points.mode, accumulators);
    }
    const LodSlice held{std::min(slice.first, tile.points()), std::min(slice.last, tile.points())};
    unpack_positions(tile, held, points.dimensions, points.type, &positions[count]);
    if (has_colors) style_tile(tile, held, positions_at(count, held.last - held.first), &colors[count]);
    count += held.last - held.first;
    if (count >= tile_rows) flush();
  });
  flush();
}

void CpuPages::add_to_picture(Pages pages, LodSlice slice, const Drawing& drawing) {
  with_type(set().layout(), [&]<class Points>(const Points&) {
    splatter_.add(pages.size(), [&](Row part, void* accumulators) {
      splat_page<Points>(pages[part], slice, drawing, accumulators);
      return Candidate{};
    });
  });
}

void CpuPages::write_canvas(const Canvas& canvas, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, static_cast<std::byte*>(canvas.data));
}

void CpuPages::search(Pages pages, const Metric& metric, Key limit, PageHit* hits) {
  // Within a run each page prunes the next. Few searches need a second run, and so a second thread.
  constexpr std::size_t run_pages = 8;
  tbb::parallel_for(std::size_t{0}, pages.size(), run_pages, [&](std::size_t first) {
    Candidate best{limit, UINT64_MAX};
    for (std::size_t i = first; i < std::min(first + run_pages, pages.size()); ++i) {
      hits[i].has_pickable = scan_page(pages[i], metric, best, [&](Candidate better, const Point& position) {
        hits[i] = {best = better, position};
      });
    }
  });
}

}  // namespace nearglow
