#pragma once

#include "cuda/accumulators.cuh"
#include "cuda/page_pool.cuh"
#include "packed/paged_points.h"

/// The passes over packed pages in device memory. A block takes a page, and a warp takes a tile.
namespace nearglow {

/// What a kernel needs beside the pages. The arrays are in device memory.
struct PageContext {
  Positions layout;
  const Lattice* lattices;
  Style style;

  __device__ TileView view(const PageRef& page, unsigned tile) const {
    return {page.address->page, tile, lattices};
  }

  __device__ TileSummary summary(const PageRef& page, unsigned tile) const {
    return style.reads_rows() ? page.address->summaries[tile]
                              : TileSummary::of(page.address->page.header(tile));
  }

  /// A point's styled colour. `position()` is called only for a colour by height.
  template <int Dimensions, class Position>
  __device__ PackedColor color(const TileView& tile, unsigned index, const Position& position) const {
    const Row row = style.reads_rows() ? tile.row(index) : 0;
    return style.flagged(row, !style.codes.empty()   ? style.color_of_code(row, Dimensions)
                              : style.has_own_colors ? tile.color(index)
                                                     : style.height_colors(position()));
  }
};

/// Asynchronously writes the summaries of pages that are listed in device memory.
void summarize_pages(Launcher& launcher, std::span<const PageRef> pages, const PageContext& context);

/// Asynchronously adds a slice of each tile of pages that are listed in device memory.
void splat_pages(Launcher& launcher, std::span<const PageRef> pages, const PageContext& context,
                 LodSlice slice, AccumulateMode mode, const Drawing& drawing, const AccumulatorImage& image);

/// A search's list of pages goes in its kernel's parameters, which saves a copy.
inline constexpr std::size_t most_searched_pages = 64;

/// As PagedPoints::search, for pages that are listed in host memory. `hits` is in pinned memory.
void search_pages(Launcher& launcher, std::span<const PageRef> pages, const PageContext& context,
                  const Metric& metric, Key limit, PagedPoints::PageHit* hits);

}  // namespace nearglow
