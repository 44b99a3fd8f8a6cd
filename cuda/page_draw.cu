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
  Footprint footprint;
  std::uint16_t tile;
  std::uint16_t points;
};

struct DrawCall {
  PageContext context;
  Drawing drawing;
  LodSlice slice;
  AccumulatorImage image;
  unsigned parts;  ///< How many blocks share a page.
};

/// A bit for each step at which this lane has a point of the slice.
__device__ unsigned steps_within(LodSlice slice, unsigned points) {
  const auto steps_before = [](unsigned index) {
    return (1U << (index + warp::size - 1 - lane()) / warp::size) - 1;
  };
  return steps_before(min(slice.last, points)) & ~steps_before(slice.first);
}

/// Draws by depth. The coarser levels have filled the image already, so an early depth test rules out nearly
/// every point before its colour is read. The few that pass wait in a queue until they can fill a warp.
template <class Points, bool ReadsRows>
class DepthTiles {
 public:
  __device__ explicit DepthTiles(const DrawCall& call) : call_(call) {}

  /// Whether a small tile lies behind all that its pixels show.
  __device__ bool settles(const PageRef& /*page*/, unsigned /*tile*/, const Footprint& footprint,
                          float least_depth) const {
    constexpr unsigned most_side_px = 3;
    if (ReadsRows || needs_colors() || max(footprint.width_px, footprint.height_px) > most_side_px)
      return false;
    Splat farthest = ~Splat{0};
#pragma unroll
    for (unsigned cell = 0; cell < most_side_px * most_side_px; ++cell) {
      farthest =
          min(farthest,
              Splat{__ldcg(pixel_at(footprint.x_px + min(cell % most_side_px, footprint.width_px - 1),
                                    footprint.y_px + min(cell / most_side_px, footprint.height_px - 1)))});
    }
    return !may_cover(farthest, max(least_depth, 0.0F), 0);
  }

  __device__ void draw(const PageRef& page, const TilePlan<Points>* plans, unsigned number) {
    const TilePlan<Points>& plan = plans[number];
    unsigned left = steps_within(call_.slice, plan.points);
    if (plan.projector.is_quick() && !needs_colors())
      left &= visible_steps(call_.context.view(page, plan.tile), plan);
    for (unsigned lanes; (lanes = warp::ballot(left != 0)) != 0; left &= left - 1) {
      if (left != 0)
        queue()[queued_ + warp::rank_in(lanes)] =
            static_cast<std::uint16_t>(number * tile_rows + (__ffs(left) - 1) * warp::size + lane());
      queued_ += __popc(lanes);
      if (queued_ >= warp::size) add_queued(page, plans);
    }
  }

  __device__ void flush(const PageRef& page, const TilePlan<Points>* plans) {
    if (queued_ > 0) add_queued(page, plans);
  }

 private:
  using Value = typename Points::Value;

  /// Without codes, a rank or a highlight depends on a colour that the early test does not read.
  __device__ bool needs_colors() const {
    return call_.context.style.codes.empty() && (call_.drawing.stacking.by_rank || call_.drawing.highlighted);
  }

  __device__ unsigned long long* pixel_at(unsigned x, unsigned y) const {
    return call_.image.accumulators + (y * call_.image.width + x);
  }

  /// Whatever the point's colour is, within the layer of `color`.
  __device__ static bool may_cover(Splat seen, float depth, PackedColor color) {
    return depth_splat(depth, color | without_flags(~0U)) > seen;
  }

  __device__ static std::uint16_t* queue() {
    __shared__ std::uint16_t queues[block_tiles / warp::size][2 * warp::size];
    return queues[threadIdx.x / warp::size];
  }

  /// The lane's steps whose points may be seen. A stale depth only lets more of them through.
  __device__ unsigned visible_steps(const TileView& tile, const TilePlan<Points>& plan) const {
    const Drawing& drawing = call_.drawing;
    const auto projector = plan.projector;
    unsigned visible = 0;
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      ScreenPoint spot;
      const bool is_decided = projector.quick(step, drawing.projection, spot);
      bool competes = drawing.projection.in_view(spot);
      const Splat seen =
          __ldca(competes ? pixel_at(static_cast<unsigned>(spot.x_px), static_cast<unsigned>(spot.y_px))
                          : pixel_at(0, 0));
      PackedColor color = 0;
      if constexpr (ReadsRows) {
        const Style& style = call_.context.style;
        const Row row = tile.row(step * warp::size + lane());
        color = drawing.with_highlight(
            style.flagged(row, style.codes.empty() ? 0 : style.color_of_code(row, Points::axis_count)));
        if (drawing.stacking.by_rank) spot.depth = rank_of(Value(0), color);
        competes &= is_drawn(color);
      }
      visible |= !is_decided | (competes & may_cover(seen, spot.depth, color)) ? 1U << step : 0;
    }
    return visible;
  }

  /// Each lane takes one of the last points in the queue.
  __device__ void add_queued(const PageRef& page, const TilePlan<Points>* plans) {
    const unsigned count = min(queued_, warp::size);
    queued_ -= count;
    __syncwarp();
    if (lane() < count) {
      const unsigned entry = queue()[queued_ + lane()];
      const TilePlan<Points>& plan = plans[entry / tile_rows];
      add(call_.context.view(page, plan.tile), plan, entry % tile_rows);
    }
    __syncwarp();
  }

  __device__ void add(const TileView& tile, const TilePlan<Points>& plan, unsigned index) const {
    const Drawing& drawing = call_.drawing;
    ScreenPoint spot = plan.projector.exact(tile, index, drawing.projection);
    const auto position = [&] { return tile.point<typename Points::Number, Points::axis_count>(index); };
    PackedColor color = call_.context.color<Points::axis_count>(tile, index, position);
    if (!drawing.projection.in_view(spot) || !is_drawn(color)) return;
    if (ReadsRows) color = drawing.with_highlight(color);
    if (drawing.stacking.by_rank)
      spot.depth = rank_of((color & rgb_flag) != 0 ? position() : Value(0), color);
    atomicMax(pixel_at(static_cast<unsigned>(spot.x_px), static_cast<unsigned>(spot.y_px)),
              depth_splat(spot.depth, color));
  }

  const DrawCall& call_;
  unsigned queued_ = 0;  ///< The same in every lane.
};

/// Draws 2D points that add up. A tile within one pixel is added from its summary, and one within two pixels
/// each way is summed in registers.
template <class Points, AccumulateMode Kind>
class SummedTiles {
 public:
  __device__ explicit SummedTiles(const DrawCall& call) : call_(call), splats_(call.image) {
    __syncthreads();
  }

  __device__ bool settles(const PageRef& page, unsigned tile, const Footprint& footprint,
                          float /*least_depth*/) {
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

  __device__ void draw(const PageRef& page, const TilePlan<Points>* plans, unsigned number) {
    const TilePlan<Points>& plan = plans[number];
    const TileView tile = call_.context.view(page, plan.tile);
    unsigned left = steps_within(call_.slice, plan.points);
    if (plan.projector.is_quick()) {
      const Footprint& footprint = plan.footprint;
      const bool is_small = footprint.is_all_in_view && max(footprint.width_px, footprint.height_px) <= 2;
      left = is_small && call_.drawing.stacking.layers == 1 ? add_in_registers(tile, plan, left)
                                                            : add_each(tile, plan, left);
    }
    for (; left != 0; left &= left - 1) {
      const unsigned step = __ffs(left) - 1;
      add(plan.projector.exact(tile, step * warp::size + lane(), call_.drawing.projection),
          color_at(tile, step));
    }
  }

  __device__ void flush(const PageRef& /*page*/, const TilePlan<Points>* /*plans*/) { splats_.flush(0); }

 private:
  /// The layers' planes make up one tall image.
  __device__ unsigned in_plane(unsigned y, unsigned layer) const {
    return y + layer * call_.drawing.projection.screen_px().y;
  }

  __device__ PackedColor color_at(const TileView& tile, unsigned step) const {
    if (Kind == AccumulateMode::count) return 0;
    return call_.context.color<2>(tile, step * warp::size + lane(), [] { return glm::vec2(0); });
  }

  __device__ void add(ScreenPoint spot, PackedColor color) {
    if (!call_.drawing.projection.in_view(spot) || !is_drawn(color)) return;
    spot.y_px = static_cast<float>(in_plane(static_cast<unsigned>(spot.y_px), layer_of(color)));
    splats_.add(spot, [color] { return color; });
  }

  /// These two return the steps that they could not decide.
  __device__ unsigned add_each(const TileView& tile, const TilePlan<Points>& plan, unsigned wanted) {
    const auto projector = plan.projector;
    ScreenPoint spots[steps];
    PackedColor colors[steps];
    unsigned undecided = 0;
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      undecided |= projector.quick(step, call_.drawing.projection, spots[step]) ? 0 : 1U << step;
      colors[step] = color_at(tile, step);
    }
#pragma unroll
    for (unsigned step = 0; step < steps; ++step) {
      if ((wanted & ~undecided) >> step & 1) add(spots[step], colors[step]);
    }
    return undecided & wanted;
  }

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

/// Each block takes a page, or a part of one. One thread culls and plans each tile, and then one warp draws
/// each tile that is left.
template <class Points, class Tiles>
__global__ void __launch_bounds__(block_tiles, 6)
    draw_pages(const PageRef* pages, unsigned count, const __grid_constant__ DrawCall call) {
  using Plan = TilePlan<Points>;
  constexpr unsigned warps = block_tiles / warp::size;
  __shared__ alignas(Plan) std::byte room[block_tiles * sizeof(Plan)];
  __shared__ unsigned planned;
  auto* plans = reinterpret_cast<Plan*>(room);
  const Projection& projection = call.drawing.projection;
  Tiles tiles(call);
  for (unsigned job = blockIdx.x; job < count * call.parts; job += gridDim.x) {
    const PageRef page = pages[job / call.parts];
    const unsigned last = page.tiles * (job % call.parts + 1) / call.parts;
    for (unsigned first = page.tiles * (job % call.parts) / call.parts; first < last; first += block_tiles) {
      if (threadIdx.x == 0) planned = 0;
      __syncthreads();
      if (const unsigned tile = first + threadIdx.x; tile < last) {
        const TileView view = call.context.view(page, tile);
        const ScreenBox spots = projection(view.header().box<typename Points::Number, Points::axis_count>());
        const Footprint footprint(spots, projection);
        if (footprint.pixels() > 0 && !tiles.settles(page, tile, footprint, spots.depth.low))
          plans[atomicAdd(&planned, 1)] = {
              {view, projection}, footprint, static_cast<std::uint16_t>(tile), view.header().points};
      }
      __syncthreads();
      for (unsigned number = threadIdx.x / warp::size; number < planned; number += warps) {
        if (number + warps < planned) plans[number + warps].projector.prefetch();
        tiles.draw(page, plans, number);
      }
      tiles.flush(page, plans);
      __syncthreads();
    }
  }
}

}  // namespace

void splat_pages(Launcher& launcher, std::span<const PageRef> pages, const PageContext& context,
                 LodSlice slice, AccumulateMode mode, const Drawing& drawing, const AccumulatorImage& image) {
  const unsigned most_blocks = launcher.tuning().most_blocks;
  const auto count = static_cast<unsigned>(pages.size());
  // A few pages are shared out, so that they still fill the GPU.
  const unsigned parts = std::clamp(16U * launcher.device().multiprocessors() / count, 1U, 16U);
  const GridShape shape{most_blocks != 0 ? std::min(most_blocks, count * parts) : count * parts, block_tiles};
  with_type(context.layout, [&]<class Points>(const Points&) {
    const auto launch = [&]<class Tiles>(std::type_identity<Tiles>) {
      launcher.launch_grid(draw_pages<Points, Tiles>, shape, pages.data(), count,
                           {context, drawing, slice, image, parts});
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
