#include "cuda/passes.cuh"
#include "cuda/vector_load.cuh"
#include "cuda/warp.cuh"

namespace nearglow {
namespace {

template <class Points>
__global__ void draw_sprites(Points points, const PackedColor* colors, Drawing drawing) {
  for (Row slot = grid_thread(); slot < points.count; slot += grid_threads()) {
    const auto point = points[slot];
    static_cast<Sprite*>(drawing.canvas.data)[slot] =
        drawing.sprite(point, colors != nullptr ? colors[slot] : drawing.height_colors(point));
  }
}

/// Splats a point that is in view. `color` counts only if the points have colours.
template <class Splats, class Value>
__device__ void splat_point(Value point, ScreenPoint spot, bool has_colors, PackedColor color,
                            const Drawing& drawing, Splats& splats) {
  if constexpr (Splats::mode == AccumulateMode::depth) {
    if (!has_colors) return splats.add(spot, [&] { return drawing.height_colors(point); });
    color = drawing.with_highlight(color);
    if (drawing.stacking.by_rank) spot.depth = rank_of(point, color);
    splats.add(
        spot, [&] { return color; }, layer_of(color));
  } else {
    // The layers' planes make up one tall image.
    if (const unsigned layer = layer_of(color); layer > 0)
      spot.y_px =
          static_cast<float>(static_cast<unsigned>(spot.y_px) + layer * drawing.projection.screen_px().y);
    splats.add(spot, [&] { return color; });
  }
}

/// One warp splats a full tile of interleaved points, issuing all its 16-byte loads before using any.
template <class Splats, class Value>
__device__ void splat_whole_tile(const Value* tile, const PackedColor* colors, const Drawing& drawing,
                                 Splats& splats) {
  constexpr unsigned rows = Pack<Value>::rows;
  constexpr unsigned steps = tile_rows / rows / argmin::warp_size;
  Pack<Value> packs[steps];
  PackedColor loaded[steps][rows] = {};
#pragma unroll
  for (unsigned step = 0; step < steps; ++step) {
    const unsigned pack = step * argmin::warp_size + lane();
    packs[step] = Pack<Value>::load(reinterpret_cast<const Pack<Value>*>(tile) + pack);
    for (unsigned i = 0; i < rows && Splats::mode != AccumulateMode::count && colors != nullptr; ++i) {
      loaded[step][i] = __ldg(colors + pack * rows + i);
    }
  }
#pragma unroll
  for (unsigned step = 0; step < steps; ++step) {
#pragma unroll
    for (unsigned i = 0; i < rows; ++i) {
      const Value point = packs[step].points[i];
      const ScreenPoint spot = drawing.projection.project_fast(point);
      if (drawing.projection.in_view(spot) && is_drawn(loaded[step][i]))
        splat_point(point, spot, colors != nullptr, loaded[step][i], drawing, splats);
    }
  }
}

/// One warp splats the drawing's LOD slice of the tile at `first`. `is_plain` enables the fast path: the
/// points are aligned and interleaved, Projection::has_fast_path() holds, and the slice is the whole tile.
template <class Splats, class Points>
__device__ void splat_tile(const Points& points, const PackedColor* colors, Row first, bool is_plain,
                           const Drawing& drawing, Splats& splats) {
  if (is_plain && first + tile_rows <= points.count) {
    const auto* tile = reinterpret_cast<const typename Points::Value*>(points.axes[0]) + first;
    return splat_whole_tile(tile, colors != nullptr ? colors + first : nullptr, drawing, splats);
  }
  const Row last = min(first + drawing.lod.last, points.count);
  constexpr unsigned in_flight = 4;
  for (Row slot = first + drawing.lod.first + lane(); slot < last; slot += in_flight * warp::size) {
    typename Points::Value loaded[in_flight];
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      if (slot + i * warp::size < last) loaded[i] = points[slot + i * warp::size];
    }
#pragma unroll
    for (unsigned i = 0; i < in_flight && slot + i * warp::size < last; ++i) {
      const ScreenPoint spot = drawing.projection(loaded[i]);
      if (!drawing.projection.in_view(spot)) continue;
      const PackedColor color = colors != nullptr ? colors[slot + i * warp::size] : 0;
      if (is_drawn(color)) splat_point(loaded[i], spot, colors != nullptr, color, drawing, splats);
    }
  }
}

/// Counts a lane's points of a TileAction::two_by_two in one register, with a byte for each pixel. A box is
/// tight, so at least two of them have points, and no byte overflows when the warp's counts are added.
struct FourCounts {
  static constexpr AccumulateMode mode = AccumulateMode::count;

  float right_px;
  float below_px;
  unsigned bytes = 0;

  template <class ColorOf>
  __device__ void add(const ScreenPoint& spot, const ColorOf& /*color_of*/) {
    bytes += (spot.x_px < right_px ? 1U : 1U << 8) << (spot.y_px < below_px ? 0 : 16);
  }
};

/// One warp counts a TileAction::two_by_two, with four atomics in place of one for each point.
template <class Splats, class Points>
__device__ void count_tile(const Points& points, Row first, bool is_plain, TileAction action,
                           const Drawing& drawing, Splats& splats) {
  FourCounts counts{action.x_px + 1.0F, action.y_px + 1.0F};
  splat_tile(points, nullptr, first, is_plain, drawing, counts);
  const unsigned bytes = warp::sum(counts.bytes);
  if (const unsigned count = lane() < 4 ? bytes >> 8 * lane() & 0xFF : 0; count > 0)
    splats.add(action.x_px + lane() % 2, action.y_px + lane() / 2, {count});
}

/// Each block takes a batch of tiles: one thread culls each tile's box, then one warp draws each tile.
template <class Splats, class Points>
__global__ void splat_batches(Points points, const PackedColor* colors, TileIndex index, Row first_tile,
                              Row last_tile, bool is_plain, Drawing drawing, AccumulatorImage image) {
  constexpr unsigned batch_tiles = Splats::batch_tiles;
  __shared__ TileAction actions[batch_tiles];
  Splats splats(image);
  for (Row batch = first_tile + Row{blockIdx.x} * batch_tiles; batch < last_tile;
       batch += gridDim.x * batch_tiles) {
    for (unsigned i = threadIdx.x; i < batch_tiles; i += blockDim.x) {
      const Row tile = batch + i;
      actions[i] = tile >= last_tile ? TileAction{TileAction::skip}
                   : index.has_box(0, tile)
                       ? action_for<Splats::mode>(index.box<Points>(0, tile), drawing.projection)
                       : TileAction{TileAction::each_point};
    }
    __syncthreads();

    if constexpr (Splats::mode == AccumulateMode::count) {
      for (unsigned i = threadIdx.x; i < batch_tiles; i += blockDim.x) {
        if (actions[i].kind == TileAction::one_pixel)
          splats.add(actions[i].x_px, actions[i].y_px, {drawing.lod.last - drawing.lod.first});
      }
    }
    for (unsigned i = threadIdx.x / argmin::warp_size; i < batch_tiles; i += blockDim.x / argmin::warp_size) {
      const TileAction action = actions[i];
      if (action.kind == TileAction::each_point)
        splat_tile(points, colors, (batch + i) * tile_rows, is_plain, drawing, splats);
      if constexpr (Splats::mode == AccumulateMode::count) {
        if (action.kind == TileAction::two_by_two)
          count_tile(points, (batch + i) * tile_rows, is_plain, action, drawing, splats);
      }
    }
    splats.flush(static_cast<unsigned>(batch - first_tile) / batch_tiles);
  }
}

template <AccumulateMode Kind, class Points>
void draw_splats(Launcher& launcher, const Points& points, const PackedColor* colors, const TileIndex& index,
                 DeviceAccumulators& accumulators, const Drawing& drawing) {
  const bool is_plain =
      points.is_interleaved() && reinterpret_cast<std::uintptr_t>(points.axes[0]) % 16 == 0 &&
      drawing.projection.has_fast_path<typename Points::Number>() && drawing.lod == LodSlice{};
  const Row tiles = divide_up(points.count, tile_rows);
  const auto launch = [&]<class Splats>(std::type_identity<Splats>, AccumulatorImage image, Row most_rows) {
    const Row launch_tiles = divide_up(most_rows, tile_rows);
    for (Row first = 0; first < tiles; first += launch_tiles) {
      const Row last = std::min(first + launch_tiles, tiles);
      launcher.launch_blocks(splat_batches<Splats, Points>, divide_up(last - first, Splats::batch_tiles),
                             points, colors, index, first, last, is_plain, drawing, image);
      accumulators.carry((last - first) * tile_rows);
    }
  };
  accumulators.draw<Kind>(drawing, points, launch);
}

}  // namespace

void draw_on_device(Launcher& launcher, const Positions& positions, const PackedColor* colors,
                    const TileIndex& index, AccumulateMode mode, DeviceAccumulators& accumulators,
                    const Drawing& drawing) {
  with_type(positions, [&]<class Points>(const Points& points) {
    if (drawing.form == Form::sprites)
      return launcher.launch(draw_sprites<Points>, points.count, points, colors, drawing);
    with_mode(mode, [&](auto kind) {
      constexpr AccumulateMode chosen = decltype(kind)::value;
      if constexpr (chosen == AccumulateMode::depth || Points::axis_count == 2)
        draw_splats<chosen>(launcher, points, colors, index, accumulators, drawing);
    });
  });
}

}  // namespace nearglow
