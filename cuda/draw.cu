#include "cuda/draw.cuh"

namespace nearglow {
namespace {

template <class Points>
__global__ void draw_sprites(Points points, const Paint* colors, Drawing drawing) {
  for (Row slot = grid_thread(); slot < points.count; slot += grid_threads()) {
    const auto point = points[slot];
    static_cast<Sprite*>(drawing.canvas.data)[slot] =
        sprite_of(point, colors != nullptr ? colors[slot] : drawing.tint(point), drawing.projection);
  }
}

/// One warp adds the drawing's portion of one tile. It starts all of its loads before it uses any.
template <Ink Kind, class Points>
__device__ void splat_tile(const Points& points, const Paint* colors, Row first, const Drawing& drawing,
                           BlockSplats<Kind>& splats) {
  constexpr unsigned steps = tile_rows / argmin::warp_size;
  const auto last = static_cast<unsigned>(min(Row{drawing.portion.last}, points.count - first));
  const auto place = [&](unsigned step) { return drawing.portion.first + step * argmin::warp_size + lane(); };

  typename Points::Value loaded[steps];
  Paint paints[steps] = {};
#pragma unroll
  for (unsigned step = 0; step < steps; ++step) {
    const Row slot = first + min(place(step), last - 1);
    loaded[step] = points[slot];
    if (Kind != Ink::count && colors != nullptr) paints[step] = __ldcs(colors + slot);
  }
#pragma unroll
  for (unsigned step = 0; step < steps; ++step) {
    const Spot spot = drawing.projection(loaded[step]);
    if (place(step) < last && drawing.projection.in_view(spot)) {
      splats.add(spot, colors != nullptr ? paints[step] : drawing.tint(loaded[step]));
    }
  }
}

/// Each block takes a batch of tiles: its threads judge one box each, and then its warps draw one tile each.
template <Ink Kind, class Points>
__global__ void splat_batches(Points points, const Paint* colors, TileIndex index, Row first_tile,
                              Row last_tile, Drawing drawing, TallyImage image) {
  __shared__ TileFate fates[batch_tiles];
  BlockSplats<Kind> splats(image);
  for (Row batch = first_tile + Row{blockIdx.x} * batch_tiles; batch < last_tile;
       batch += gridDim.x * batch_tiles) {
    for (unsigned i = threadIdx.x; i < batch_tiles; i += blockDim.x) {
      const Row tile = batch + i;
      fates[i] = tile >= last_tile        ? TileFate{TileFate::skip}
                 : index.has_box(0, tile) ? fate_of<Kind>(index.box<Points>(0, tile), drawing.projection)
                                          : TileFate{TileFate::each_point};
    }
    __syncthreads();

    for (unsigned i = threadIdx.x / argmin::warp_size; i < batch_tiles; i += blockDim.x / argmin::warp_size) {
      const TileFate fate = fates[i];
      if (fate.kind == TileFate::each_point)
        splat_tile(points, colors, (batch + i) * tile_rows, drawing, splats);
      if constexpr (Kind == Ink::count) {
        if (fate.kind == TileFate::one_pixel && lane() == 0) {
          splats.add(fate.x_px, fate.y_px, {drawing.portion.last - drawing.portion.first});
        }
      }
    }
    splats.flush();
  }
}

template <Ink Kind, class Points>
void draw_splats(Launcher& launcher, const Points& points, const Paint* colors, const TileIndex& index,
                 DeviceTallies& tallies, const Drawing& drawing) {
  const TallyImage image = tallies.begin(drawing, Kind);
  const Row tiles = divide_up(points.count, tile_rows);
  const Row launch_tiles =
      divide_up(std::min(most_rows_per_launch(Kind), launcher.tuning().chunk_rows), tile_rows);
  for (Row first = 0; first < tiles; first += launch_tiles) {
    const Row last = std::min(first + launch_tiles, tiles);
    launcher.launch_blocks(splat_batches<Kind, Streamed<Points>>, divide_up(last - first, batch_tiles),
                           Streamed(points), colors, index, first, last, drawing, image);
    tallies.carry();
  }
  tallies.resolve(static_cast<Splat*>(drawing.canvas.data));
}

}  // namespace

void draw_on_device(Launcher& launcher, const Positions& positions, const Paint* colors,
                    const TileIndex& index, Ink ink, DeviceTallies& tallies, const Drawing& drawing) {
  with_type(positions, [&]<class Points>(const Points& points) {
    if (drawing.form == Form::sprites) {
      launcher.launch(draw_sprites<Points>, points.count, points, colors, drawing);
    } else if constexpr (Points::axis_count == 3) {
      draw_splats<Ink::depth>(launcher, points, colors, index, tallies, drawing);
    } else if (ink == Ink::count) {
      draw_splats<Ink::count>(launcher, points, colors, index, tallies, drawing);
    } else if (ink == Ink::shade) {
      draw_splats<Ink::shade>(launcher, points, colors, index, tallies, drawing);
    } else {
      draw_splats<Ink::color>(launcher, points, colors, index, tallies, drawing);
    }
  });
}

}  // namespace nearglow
