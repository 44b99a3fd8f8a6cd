#include "cpu/passes.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/splat_rows.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

/// Accumulates at most one tile of points. Projection vectorises and the scatter-add does not, so they are
/// separate loops.
template <AccumulateMode Kind, class Value>
HWY_INLINE void add_points(const Value* points, const PackedColor* colors, unsigned count,
                           const Drawing& drawing, Accumulator<Kind>* HWY_RESTRICT accumulators) {
  const Projection& projection = drawing.projection;
  const int width = projection.screen_px().x;
  const int planes = static_cast<int>(planes_for(Kind, drawing.stacking.layers));
  const auto height = static_cast<float>(projection.screen_px().y * planes);
  std::array<std::int32_t, tile_rows> pixels;
  std::array<float, tile_rows> depths;
  const auto locate = [&](std::size_t i, ScreenPoint spot) __attribute__((always_inline)) {
    const bool in_view = projection.in_view(spot);
    pixels[i] =
        static_cast<int>(in_view ? spot.y_px : height) * width + static_cast<int>(in_view ? spot.x_px : 0);
    if constexpr (Kind == AccumulateMode::depth) depths[i] = spot.depth;
  };
  const bool has_fast_path = projection.has_fast_path<typename Value::value_type>();
  for (std::size_t i = 0; i < (has_fast_path ? count : 0); ++i) {
    locate(i, projection.project_fast(points[i]));
  }
  for (std::size_t i = 0; i < (has_fast_path ? 0 : count); ++i) {
    locate(i, projection(points[i]));
  }
  std::array<PackedColor, tile_rows> changed;
  const PackedColor* shown = colors;
  if constexpr (Kind == AccumulateMode::depth) {
    for (std::size_t i = 0; i < (colors == nullptr ? count : 0); ++i) {
      changed[i] = drawing.height_colors(points[i]);
    }
    for (std::size_t i = 0; i < (colors != nullptr && drawing.highlighted ? count : 0); ++i) {
      changed[i] = drawing.with_highlight(colors[i]);
    }
    if (colors == nullptr || drawing.highlighted) shown = changed.data();
    for (std::size_t i = 0; i < (drawing.stacking.by_rank ? count : 0); ++i) {
      depths[i] = rank_of(points[i], shown[i]);
    }
  }
  const int plane_pixels = width * projection.screen_px().y;
  for (std::size_t i = 0; i < (planes > 1 ? count : 0); ++i) {
    pixels[i] =
        std::min(pixels[i] + static_cast<int>(layer_of(shown[i])) * plane_pixels, planes * plane_pixels);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (Kind != AccumulateMode::count && !is_drawn(shown[i])) continue;
    auto& words = accumulators[pixels[i]].words;
    if constexpr (Kind == AccumulateMode::depth) {
      words[0] = std::max(words[0], depth_splat(depths[i], shown[i]));
    } else {
      ++words[0];
      for (int channel = 0; channel < channels_of<Kind>; ++channel) {
        words[1 + channel] += channel_of(shown[i], channel);
      }
    }
  }
}

/// `drawing` is passed by value, so the compiler knows that no store aliases it.
template <AccumulateMode Kind, class Number, int Dimensions>
void add_tiles(const TypedPositions<Number, Dimensions>& positions, const PointRange& run,
               const Drawing drawing, Accumulator<Kind>* accumulators) {
  const auto* points = reinterpret_cast<const Vec<Number, Dimensions>*>(positions.axes[0]);
  const auto* boxes = static_cast<const Box<Number, Dimensions>*>(run.boxes);
  const LodSlice lod = drawing.lod;
  for (Row tile = 0; tile * tile_rows + lod.first < positions.count; ++tile) {
    const TileAction action = boxes != nullptr ? action_for<Kind>(boxes[tile], drawing.projection)
                                               : TileAction{TileAction::each_point};
    if (action.kind == TileAction::one_pixel) {
      accumulators[action.y_px * drawing.projection.screen_px().x + action.x_px].words[0] +=
          lod.last - lod.first;
    } else if (action.kind != TileAction::skip) {
      const Row first = tile * tile_rows + lod.first;
      const auto count =
          static_cast<unsigned>(std::min(tile * tile_rows + lod.last, positions.count) - first);
      // The hardware prefetcher cannot predict the jump from one tile's LOD slice to the next.
      const Row ahead = first + 2 * tile_rows;
      for (Row row = ahead; row < std::min(ahead + count, positions.count); row += 64 / sizeof(*points)) {
        hwy::Prefetch(points + row);
      }
      add_points(points + first, run.colors != nullptr ? run.colors + first : nullptr, count, drawing,
                 accumulators);
    }
  }
}

template <AccumulateMode Kind>
HWY_INLINE void raise_splats(const Accumulator<Kind>* sums, unsigned plane, std::size_t count,
                             Splat* HWY_RESTRICT splats) {
  for (std::size_t i = 0; i < count; ++i) {
    splats[i] = std::max(splats[i], sums[i].splat(plane));
  }
}

void resolve_plane(const void* sums, AccumulateMode mode, unsigned plane, std::size_t count, Splat* splats) {
  with_mode(mode, [&](auto kind) {
    raise_splats(static_cast<const Accumulator<kind()>*>(sums), plane, count, splats);
  });
}

template <AccumulateMode Kind>
void resolve_pixels(std::span<const Buffer<std::byte>> images, std::size_t first, std::size_t count,
                    const Drawing& drawing) {
  std::array<Splat, resolve_run_pixels> splats{};
  for (unsigned plane = 0; plane < planes_for(Kind, drawing.stacking.layers); ++plane) {
    const std::size_t start = plane * drawing.projection.pixels() + first;
    const auto accumulators_of = [&](const Buffer<std::byte>& image) {
      return reinterpret_cast<const Accumulator<Kind>*>(image.data()) + start;
    };
    std::array<Accumulator<Kind>, resolve_run_pixels> sums;
    std::copy_n(accumulators_of(images.front()), count, sums.begin());
    for (const Buffer<std::byte>& image : images.subspan(1)) {
      const Accumulator<Kind>* accumulators = accumulators_of(image);
      for (std::size_t i = 0; i < count; ++i) {
        sums[i].add(accumulators[i]);
      }
    }
    if (drawing.form == Form::sums) {
      std::copy_n(sums.begin(), count, static_cast<Accumulator<Kind>*>(drawing.canvas.data) + start);
    } else {
      raise_splats(sums.data(), plane, count, splats.data());
    }
  }
  if (drawing.form == Form::splats)
    std::copy_n(splats.begin(), count, static_cast<Splat*>(drawing.canvas.data) + first);
}

void resolve(std::span<const Buffer<std::byte>> images, AccumulateMode mode, std::size_t first,
             std::size_t count, const Drawing& drawing) {
  with_mode(mode, [&](auto kind) { resolve_pixels<kind()>(images, first, count, drawing); });
}

void splat(const PointRange& run, const Drawing& drawing, AccumulateMode mode, void* accumulators) {
  with_type(run.positions, [&]<class Points>(const Points& points) {
    with_mode(mode, [&](auto kind) {
      if constexpr (kind() == AccumulateMode::depth || Points::axis_count == 2) {
        add_tiles(points, run, drawing, static_cast<Accumulator<kind()>*>(accumulators));
      }
    });
  });
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow {

HWY_EXPORT(resolve);
HWY_EXPORT(resolve_plane);
HWY_EXPORT(splat);

void resolve_sums(const void* sums, AccumulateMode mode, unsigned plane, std::size_t count, Splat* splats) {
  HWY_DYNAMIC_DISPATCH(resolve_plane)(sums, mode, plane, count, splats);
}

void resolve_run(std::span<const Buffer<std::byte>> images, AccumulateMode mode, std::size_t first,
                 std::size_t count, const Drawing& drawing) {
  HWY_DYNAMIC_DISPATCH(resolve)(images, mode, first, count, drawing);
}

void splat_rows(const PointRange& run, const Drawing& drawing, AccumulateMode mode, void* accumulators) {
  if (run.positions.is_interleaved()) return HWY_DYNAMIC_DISPATCH(splat)(run, drawing, mode, accumulators);
  const PointArray copy = PointArray::copy_of(run.positions);
  HWY_DYNAMIC_DISPATCH(splat)({copy.positions(), run.colors, run.boxes}, drawing, mode, accumulators);
}

}  // namespace nearglow
#endif
