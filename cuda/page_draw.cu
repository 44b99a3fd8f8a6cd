// Drawing packed tiles. A warp first takes a tile's points through a short path with no branch, which settles
// nearly all of them. Each lane keeps a bit for each of its points that is left, and those take the full
// path.

#include "cuda/page_passes.cuh"
#include "cuda/tile_projector.cuh"

namespace nearglow {
namespace {

constexpr unsigned block_tiles = 128;
constexpr unsigned steps = tile_rows / warp::size;

/// What one thread works out for a tile, before a warp draws it.
template <class Points>
struct TilePlan {
  TileProjector<typename Points::Number, Points::axis_count> projector;
  Footprint footprint;  ///< Empty if there is nothing left to draw.
  std::uint16_t points;
  float least_depth;
};

struct DrawCall {
  PageContext context;
  Drawing drawing;
  LodSlice slice;
  AccumulatorImage image;
};

/// A bit for each step at which this lane has a point of the slice.
__device__ unsigned steps_within(LodSlice slice, unsigned points) {
  const auto steps_before = [](unsigned index) {
    return (1U << (index + warp::size - 1 - lane()) / warp::size) - 1;
  };
  return steps_before(min(slice.last, points)) & ~steps_before(slice.first);
}

/// Calls `add(step)` for each of a lane's bits.
template <class Add>
__device__ void for_each_step(unsigned bits, const Add& add) {
  for (; bits != 0; bits &= bits - 1) {
    add(__ffs(bits) - 1);
  }
}

/// A splat's layer and nearly all of its depth, in a word that shared memory has atomics for.
__device__ unsigned depth_key(Splat splat) {
  return layer_in(splat) << 29 | static_cast<unsigned>(amount_in(splat) >> 2);
}

/// Draws by depth. In an overview hundreds of a tile's points compete for a few pixels, so the warp first
/// finds each pixel's winner in a depth buffer of its own, and only those points' colours are ever read.
template <class Points, bool ReadsRows>
class DepthTiles {
 public:
  __device__ explicit DepthTiles(const DrawCall& call) : call_(call) {}

  __device__ bool adds_whole(const PageRef& /*page*/, unsigned /*tile*/, const Footprint& /*footprint*/) {
    return false;
  }

  __device__ void draw(const TileView& tile, const TilePlan<Points>& plan) {
    unsigned left = steps_within(call_.slice, plan.points);
    // Without codes, a rank or a highlight depends on a colour that the short path does not read.
    const bool needs_colors =
        call_.context.style.codes.empty() && (call_.drawing.stacking.by_rank || call_.drawing.highlighted);
    if (plan.projector.is_quick() && plan.footprint.pixels() <= most_pixels && !needs_colors)
      left = winners(tile, plan, left);
    for_each_step(left, [&](unsigned step) { add(tile, plan, step); });
  }

  __device__ void flush() { __syncthreads(); }

 private:
  static constexpr unsigned most_pixels = 64;
  using Value = typename Points::Value;

  __device__ unsigned long long* pixel_at(unsigned x, unsigned y) const {
    return call_.image.accumulators + (y * call_.image.width + x);
  }

  /// Copies the footprint's depths from the image. False if they hide the whole tile.
  __device__ bool load_depths(const TilePlan<Points>& plan, unsigned* depths) const {
    const Footprint& footprint = plan.footprint;
    const unsigned nearest = ReadsRows ? UINT32_MAX : depth_key(depth_splat(plan.least_depth, 0));
    bool may_show = false;
    __syncwarp();
    for (unsigned cell = lane(); cell < footprint.pixels(); cell += warp::size) {
      const auto row = static_cast<unsigned>(__fdividef(cell + 0.5F, footprint.width_px));
      depths[cell] =
          depth_key(__ldcg(pixel_at(footprint.x_px + cell - row * footprint.width_px, footprint.y_px + row)));
      may_show = may_show || nearest >= depths[cell];
    }
    __syncwarp();
    return warp::any(may_show);
  }

  /// Those of the lane's steps whose points may be seen.
  __device__ unsigned winners(const TileView& tile, const TilePlan<Points>& plan, unsigned wanted) const {
    __shared__ unsigned buffers[block_tiles / warp::size][most_pixels];
    unsigned* depths = buffers[threadIdx.x / warp::size];
    if (!load_depths(plan, depths)) return 0;

    const Drawing& drawing = call_.drawing;
    const auto projector = plan.projector;
    const unsigned width = plan.footprint.width_px;
    const unsigned corner = plan.footprint.y_px * width + plan.footprint.x_px;
    unsigned undecided = 0;
    unsigned cells[steps];
    unsigned keys[steps];
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      ScreenPoint spot;
      const bool is_decided = projector.quick(step, drawing.projection, spot);
      undecided |= is_decided ? 0 : 1U << step;
      bool competes = is_decided & drawing.projection.in_view(spot) & (wanted >> step & 1);
      PackedColor color = 0;
      if constexpr (ReadsRows) {
        const Style& style = call_.context.style;
        const Row row = tile.row(step * warp::size + lane());
        color = drawing.with_highlight(
            style.flagged(row, style.codes.empty() ? 0 : style.color_of_code(row, Points::axis_count)));
        if (drawing.stacking.by_rank) spot.depth = rank_of(Value(0), color);
        competes &= is_drawn(color);
      }
      cells[step] =
          competes ? static_cast<unsigned>(spot.y_px) * width + static_cast<unsigned>(spot.x_px) - corner : 0;
      keys[step] = competes ? depth_key(depth_splat(spot.depth, color)) : 0;
    }
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      // The plain read spares all but the first step nearly every atomic.
      if (keys[step] > *static_cast<volatile unsigned*>(depths + cells[step]))
        atomicMax(depths + cells[step], keys[step]);
    }
    __syncwarp();
    unsigned won = 0;
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      won |= keys[step] == depths[cells[step]] && keys[step] != 0 ? 1U << step : 0;
    }
    return (won | undecided) & wanted;
  }

  __device__ void add(const TileView& tile, const TilePlan<Points>& plan, unsigned step) const {
    const Drawing& drawing = call_.drawing;
    ScreenPoint spot = plan.projector.exact(tile, step, drawing.projection);
    if (!drawing.projection.in_view(spot)) return;
    unsigned long long* nearest =
        pixel_at(static_cast<unsigned>(spot.x_px), static_cast<unsigned>(spot.y_px));
    const Splat seen = __ldcg(nearest);
    const bool is_on_depth_alone = !ReadsRows && !drawing.stacking.by_rank && !drawing.highlighted;
    if (is_on_depth_alone && amount_in(depth_splat(spot.depth, 0)) < amount_in(seen)) return;

    const unsigned index = step * warp::size + lane();
    const auto position = [&] { return tile.point<typename Points::Number, Points::axis_count>(index); };
    PackedColor color = call_.context.color<Points::axis_count>(tile, index, position);
    if (ReadsRows) color = drawing.with_highlight(color);
    if (drawing.stacking.by_rank)
      spot.depth = rank_of((color & rgb_flag) != 0 ? position() : Value(0), color);
    if (const Splat splat = depth_splat(spot.depth, color); is_drawn(color) && splat > seen)
      atomicMax(nearest, splat);
  }

  const DrawCall& call_;
};

/// Draws 2D points that add up. A tile within one pixel is added from its summary, and one within two pixels
/// each way is summed in registers.
template <class Points, AccumulateMode Kind>
class SummedTiles {
 public:
  __device__ explicit SummedTiles(const DrawCall& call) : call_(call), splats_(call.image) {
    __syncthreads();
  }

  __device__ bool adds_whole(const PageRef& page, unsigned tile, const Footprint& footprint) {
    if (!footprint.is_one_pixel()) return false;
    const TileSummary summary = call_.context.summary(page, tile);
    if (!summary.has_one_layer()) return summary.layers == 0;
    Sums<Kind> sums;
    for (int word = 0; word <= channels_of<Kind>; ++word) {
      sums[word] = summary.share(word, call_.slice);
    }
    splats_.add(footprint.x_px, in_plane(footprint.y_px, summary.layer()), sums);
    return true;
  }

  __device__ void draw(const TileView& tile, const TilePlan<Points>& plan) {
    unsigned left = steps_within(call_.slice, plan.points);
    const Footprint& footprint = plan.footprint;
    if (plan.projector.is_quick() && footprint.is_all_in_view && footprint.width_px <= 2 &&
        footprint.height_px <= 2 && call_.drawing.stacking.layers == 1)
      left = add_in_registers(tile, plan, left);
    for_each_step(left, [&](unsigned step) {
      const ScreenPoint spot = plan.projector.exact(tile, step, call_.drawing.projection);
      if (!call_.drawing.projection.in_view(spot)) return;
      const PackedColor color = color_at(tile, step);
      Sums<Kind> sums{1};
      for (int channel = 0; channel < channels_of<Kind>; ++channel) {
        sums[1 + channel] = channel_of(color, channel);
      }
      if (is_drawn(color))
        splats_.add(static_cast<unsigned>(spot.x_px),
                    in_plane(static_cast<unsigned>(spot.y_px), layer_of(color)), sums);
    });
  }

  __device__ void flush() { splats_.flush(0); }

 private:
  /// The layers' planes make up one tall image.
  __device__ unsigned in_plane(unsigned y, unsigned layer) const {
    return y + layer * call_.drawing.projection.screen_px().y;
  }

  __device__ PackedColor color_at(const TileView& tile, unsigned step) const {
    if (Kind == AccumulateMode::count) return 0;
    return call_.context.color<2>(tile, step * warp::size + lane(), [] { return glm::vec2(0); });
  }

  /// Returns the steps that it could not decide.
  __device__ unsigned add_in_registers(const TileView& tile, const TilePlan<Points>& plan, unsigned wanted) {
    const auto projector = plan.projector;
    const glm::vec2 centre_px(plan.footprint.x_px + 1, plan.footprint.y_px + 1);
    // No sum of a tile passes 16 bits, so two share a word.
    constexpr int words = channels_of<Kind> / 2 + 1;
    unsigned pairs[4][words] = {};
    unsigned undecided = 0;
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      ScreenPoint spot;
      const bool is_decided = projector.quick(step, call_.drawing.projection, spot);
      undecided |= is_decided ? 0 : 1U << step;
      const PackedColor color = color_at(tile, step);
      const bool counts = is_decided & is_drawn(color) & (wanted >> step & 1);
      const unsigned own[2] = {1 | channel_of(color, 0) << 16, channel_of(color, 1) | channel_of(color, 2)
                                                                                          << 16};
      const bool is_right = spot.x_px >= centre_px.x;
      const bool is_below = spot.y_px >= centre_px.y;
#pragma unroll
      for (int cell = 0; cell < 4; ++cell) {
        for (int word = 0; word < words; ++word) {
          if (counts & (is_right == (cell % 2 == 1)) & (is_below == (cell / 2 == 1)))
            pairs[cell][word] += own[word];
        }
      }
    }
    Sums<Kind> sums{};
#pragma unroll
    for (unsigned cell = 0; cell < 4; ++cell) {
      for (int word = 0; word <= channels_of<Kind>; word += 2) {
        const unsigned pair = warp::sum(pairs[cell][word / 2]);
        if (lane() == cell) sums[word] = pair & 0xFFFF;
        if (lane() == cell && word < channels_of<Kind>) sums[word + 1] = pair >> 16;
      }
    }
    if (sums[0] > 0) splats_.add(plan.footprint.x_px + lane() % 2, plan.footprint.y_px + lane() / 2, sums);
    return undecided & wanted;
  }

  const DrawCall& call_;
  BlockSplats<Kind, 16> splats_;
};

/// Each block takes a page. One thread culls and plans each tile, and then one warp draws each tile.
template <class Points, class Tiles>
__global__ void __launch_bounds__(block_tiles)
    draw_pages(const PageRef* pages, unsigned count, const __grid_constant__ DrawCall call) {
  using Plan = TilePlan<Points>;
  __shared__ alignas(Plan) std::byte room[block_tiles * sizeof(Plan)];
  auto* plans = reinterpret_cast<Plan*>(room);
  const Projection& projection = call.drawing.projection;
  Tiles tiles(call);
  for (unsigned number = blockIdx.x; number < count; number += gridDim.x) {
    const PageRef page = pages[number];
    for (unsigned first = 0; first < page.tiles; first += block_tiles) {
      if (const unsigned tile = first + threadIdx.x; tile < page.tiles) {
        const TileView view = call.context.view(page, tile);
        const ScreenBox spots = projection(view.header().box<typename Points::Number, Points::axis_count>());
        const Footprint footprint(spots, projection);
        plans[threadIdx.x].footprint = {};
        if (footprint.pixels() > 0 && !tiles.adds_whole(page, tile, footprint))
          plans[threadIdx.x] = {
              {view, projection}, footprint, view.header().points, max(spots.depth.low, 0.0F)};
      }
      __syncthreads();
      for (unsigned i = threadIdx.x / warp::size; i < min(block_tiles, page.tiles - first);
           i += block_tiles / warp::size) {
        if (plans[i].footprint.width_px > 0) tiles.draw(call.context.view(page, first + i), plans[i]);
      }
      tiles.flush();
      __syncthreads();
    }
  }
}

}  // namespace

void splat_pages(Launcher& launcher, std::span<const PageRef> pages, const PageContext& context,
                 LodSlice slice, AccumulateMode mode, const Drawing& drawing, const AccumulatorImage& image) {
  const unsigned most_blocks = launcher.tuning().most_blocks;
  const auto count = static_cast<unsigned>(pages.size());
  const GridShape shape{most_blocks != 0 ? std::min(most_blocks, count) : count, block_tiles};
  with_type(context.layout, [&]<class Points>(const Points&) {
    const auto launch = [&]<class Tiles>(std::type_identity<Tiles>) {
      launcher.launch_grid(draw_pages<Points, Tiles>, shape, pages.data(), count,
                           {context, drawing, slice, image});
    };
    with_mode(mode, [&](auto kind) {
      constexpr AccumulateMode chosen = decltype(kind)::value;
      if constexpr (chosen == AccumulateMode::depth) {
        context.style.reads_rows() ? launch(std::type_identity<DepthTiles<Points, true>>{})
                                   : launch(std::type_identity<DepthTiles<Points, false>>{});
      } else if constexpr (Points::axis_count == 2) {
        launch(std::type_identity<SummedTiles<Points, chosen>>{});
      }
    });
  });
}

}  // namespace nearglow
