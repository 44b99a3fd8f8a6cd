#include "cuda/page_passes.cuh"

#include "cuda/warp.cuh"

namespace nearglow {
namespace {

/// A search has so many warps for a page that each has only a few tiles to visit, one after another.
constexpr unsigned page_warps = 16;

__global__ void summarize(const PageRef* pages, unsigned count, PageContext context) {
  for (unsigned number = blockIdx.x; number < count; number += gridDim.x) {
    const PageRef page = pages[number];
    for (unsigned tile = threadIdx.x / warp::size; tile < page.tiles; tile += blockDim.x / warp::size) {
      const TileView view = context.view(page, tile);
      TileSummary summary;
      // Only 2D sums use the colours.
      for (unsigned i = lane(); i < view.points(); i += warp::size) {
        summary.add(context.layout.dimensions == 2 ? context.color<2>(view, i, [] { return glm::vec2(0); })
                                                   : context.style.flagged(view.row(i), 0));
      }
      for (std::uint16_t& sum : summary.sums) {
        sum = static_cast<std::uint16_t>(warp::sum(unsigned{sum}));
      }
      summary.layers = static_cast<std::uint8_t>(
          warp::reduce(unsigned{summary.layers}, [](unsigned a, unsigned b) { return a | b; }));
      summary.has_pickable = warp::any(summary.has_pickable);
      if (lane() == 0) page.address->summaries[tile] = summary;
    }
  }
}

struct SearchedPages {
  PageRef pages[most_searched_pages];
};

/// The best point that one thread has seen.
struct ThreadHit {
  Candidate candidate;
  unsigned tile = 0;
  unsigned index = 0;
};

template <class Points, class KeyOf>
__device__ void visit_tile(const PageContext& context, const PageRef& page, unsigned tile,
                           const KeyOf& key_of_point, Key limit, ThreadHit& best) {
  constexpr unsigned steps = tile_rows / warp::size;
  const TileView view = context.view(page, tile);
  // A tile that is not full repeats its first point, so every load is valid and all can be in flight at once.
  Key keys[steps];
  Row rows[steps];
#pragma unroll
  for (unsigned step = 0; step < steps; ++step) {
    const unsigned index = step * warp::size + lane();
    keys[step] = key_of_point(view.point<typename Points::Number, Points::axis_count>(index));
    rows[step] = view.row(index);
  }
#pragma unroll
  for (unsigned step = 0; step < steps; ++step) {
    const Candidate candidate{keys[step], rows[step]};
    if (candidate.key <= limit && candidate < best.candidate &&
        key_of_point.admits(candidate.key, context.style.flagged(candidate.row, 0)))
      best = {candidate, tile, step * warp::size + lane()};
  }
}

/// Each lane bounds a tile, and each warp then visits its own tiles, the nearest first. Neighbouring tiles go
/// to different warps, so those around the cursor are read at the same time. All warps of the grid share the
/// best key.
template <class Points, class KeyOf>
__global__ void __launch_bounds__(page_warps* warp::size)
    search(const __grid_constant__ SearchedPages searched, PageContext context, KeyOf key_of_point, Key limit,
           PagedPoints::PageHit* hits, Reduction reduction) {
  __shared__ Key shared_key;
  __shared__ unsigned long long best_row;
  if (threadIdx.x == 0) {
    shared_key = limit;
    best_row = ULLONG_MAX;
  }
  const PageRef page = searched.pages[blockIdx.x];
  const auto tile_of = [](unsigned some_lane) { return some_lane * page_warps + threadIdx.x / warp::size; };
  const unsigned own_tile = min(tile_of(lane()), page.tiles - 1);
  const bool is_open = tile_of(lane()) < page.tiles && context.summary(page, own_tile).has_pickable;
  Key bound = key_of_point.bound(
      page.address->page.header(own_tile).box<typename Points::Number, Points::axis_count>());
  if (!is_open) bound = no_key;
  const bool has_pickable = __syncthreads_or(is_open) != 0;

  ThreadHit best;
  // A tile whose bound equals the best key may hold a tie with a lower row.
  for (Key next = warp::least(bound); next <= limit; next = warp::least(bound)) {
    const unsigned chosen = __ffs(warp::ballot(bound == next)) - 1;
    if (lane() == chosen) bound = no_key;
    visit_tile<Points>(context, page, tile_of(chosen), key_of_point, limit, best);
    const Key least = warp::least(best.candidate.key);
    if (lane() == 0) {
      atomicMin(&shared_key, least);
      limit =
          min(limit, argmin::key_in(argmin::trade(reduction.slot, argmin::make_entry(least, UINT32_MAX))));
    }
    limit = __shfl_sync(warp::all_lanes, limit, 0);
  }
  __syncthreads();
  const bool is_tied = best.candidate && best.candidate.key == shared_key;
  if (is_tied) atomicMin(&best_row, best.candidate.row);
  const bool has_hit = __syncthreads_or(is_tied) != 0;

  // Several threads may hold the one point that a tile repeats, and then write the same.
  if (has_hit ? is_tied && best.candidate.row == best_row : threadIdx.x == 0) {
    const auto point =
        context.view(page, best.tile).point<typename Points::Number, Points::axis_count>(best.index);
    hits[blockIdx.x] = {has_hit ? best.candidate : Candidate{}, to_point(point), has_pickable};
    __threadfence_system();
  }
  argmin::grid_min(has_hit ? argmin::make_entry(shared_key, blockIdx.x) : argmin::none, reduction.slot,
                   reduction.result);
}

}  // namespace

void summarize_pages(Launcher& launcher, std::span<const PageRef> pages, const PageContext& context) {
  launcher.launch_blocks(summarize, pages.size(), pages.data(), pages.size(), context);
}

void search_pages(Launcher& launcher, std::span<const PageRef> pages, const PageContext& context,
                  const Metric& metric, Key limit, PagedPoints::PageHit* hits) {
  SearchedPages searched;
  std::ranges::copy(pages, searched.pages);
  with_types<void>(context.layout, metric,
                   [&]<class Points, class KeyOf>(const Points&, const KeyOf& key_of_point) {
                     // The argmin's result says that every block has written its hit.
                     launcher.reduce(1, 1, [&](Row /*first*/, Row /*rows*/, Reduction reduction) {
                       launcher.launch_grid(search<Points, KeyOf>,
                                            {static_cast<unsigned>(pages.size()), page_warps * warp::size},
                                            searched, context, key_of_point, limit, hits, reduction);
                     });
                   });
}

}  // namespace nearglow
