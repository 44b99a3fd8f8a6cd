#include "cpu/splat_rows.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/splat_rows.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

/// At most a tile's worth. Finding the pixels takes vector instructions, and adding to them cannot, so the
/// two have a loop each.
template <Ink Kind, class Value>
HWY_INLINE void add_points(const Value* points, const Paint* colors, unsigned count,
                           const Projection& projection, const Tint& tint,
                           Tally<Kind>* HWY_RESTRICT tallies) {
  const int width = projection.screen_px().x;
  const auto height = static_cast<float>(projection.screen_px().y);
  std::array<std::int32_t, tile_rows> pixels;
  std::array<float, tile_rows> depths;
  const auto locate = [&](std::size_t i, Spot spot) __attribute__((always_inline)) {
    const bool in_view = projection.in_view(spot);
    pixels[i] =
        static_cast<int>(in_view ? spot.y_px : height) * width + static_cast<int>(in_view ? spot.x_px : 0);
    if constexpr (Kind == Ink::depth) depths[i] = spot.depth;
  };
  const bool is_usual = projection.is_usual<typename Value::value_type>();
  for (std::size_t i = 0; i < (is_usual ? count : 0); ++i) {
    locate(i, projection.usual(points[i]));
  }
  for (std::size_t i = 0; i < (is_usual ? 0 : count); ++i) {
    locate(i, projection(points[i]));
  }
  std::array<Paint, tile_rows> tinted;
  for (std::size_t i = 0; i < (Kind == Ink::depth && colors == nullptr ? count : 0); ++i) {
    tinted[i] = tint(points[i]);
  }
  const Paint* paints = colors != nullptr ? colors : tinted.data();
  for (std::size_t i = 0; i < count; ++i) {
    if (Kind != Ink::count && !is_drawn(paints[i])) continue;
    auto& words = tallies[pixels[i]].words;
    if constexpr (Kind == Ink::depth) {
      words[0] = std::max(words[0], depth_splat(depths[i], paints[i]));
    } else {
      ++words[0];
      for (int channel = 0; channel < channels_of<Kind>; ++channel) {
        words[1 + channel] += channel_of(paints[i], channel);
      }
    }
  }
}

/// The drawing comes by value, which shows the compiler that no store can change it.
template <Ink Kind, class Number, int Dimensions>
void add_tiles(const TypedPositions<Number, Dimensions>& positions, const Run& run, const Drawing drawing,
               Tally<Kind>* tallies) {
  const auto* points = reinterpret_cast<const Vec<Number, Dimensions>*>(positions.axes[0]);
  const auto* boxes = static_cast<const Box<Number, Dimensions>*>(run.boxes);
  const Portion portion = drawing.portion;
  for (Row tile = 0; tile * tile_rows + portion.first < positions.count; ++tile) {
    const TileFate fate =
        boxes != nullptr ? fate_of<Kind>(boxes[tile], drawing.projection) : TileFate{TileFate::each_point};
    if (fate.kind == TileFate::one_pixel) {
      tallies[fate.y_px * drawing.projection.screen_px().x + fate.x_px].words[0] +=
          portion.last - portion.first;
    } else if (fate.kind == TileFate::each_point) {
      const Row first = tile * tile_rows + portion.first;
      const auto count =
          static_cast<unsigned>(std::min(tile * tile_rows + portion.last, positions.count) - first);
      // The processor cannot foresee the jumps between the portions of tiles.
      const Row ahead = first + 2 * tile_rows;
      for (Row row = ahead; row < std::min(ahead + count, positions.count); row += 64 / sizeof(*points)) {
        hwy::Prefetch(points + row);
      }
      add_points(points + first, run.colors != nullptr ? run.colors + first : nullptr, count,
                 drawing.projection, drawing.tint, tallies);
    }
  }
}

template <Ink Kind>
void resolve_pixels(std::span<const Buffer<std::byte>> images, std::size_t first, std::size_t count,
                    Splat* HWY_RESTRICT splats) {
  std::array<Tally<Kind>, resolve_run_pixels> sums;
  const auto tallies_of = [&](const Buffer<std::byte>& image) {
    return reinterpret_cast<const Tally<Kind>*>(image.data()) + first;
  };
  std::copy_n(tallies_of(images.front()), count, sums.begin());
  for (const Buffer<std::byte>& image : images.subspan(1)) {
    const Tally<Kind>* tallies = tallies_of(image);
    for (std::size_t i = 0; i < count; ++i) {
      sums[i].add(tallies[i]);
    }
  }
  for (std::size_t i = 0; i < count; ++i) {
    splats[first + i] = sums[i].splat();
  }
}

void resolve(std::span<const Buffer<std::byte>> images, Ink ink, std::size_t first, std::size_t count,
             Splat* splats) {
  with_ink(ink, [&](auto kind) { resolve_pixels<kind()>(images, first, count, splats); });
}

void splat(const Run& run, const Drawing& drawing, Ink ink, void* tallies) {
  with_type(run.positions, [&]<class Points>(const Points& points) {
    with_ink(ink, [&](auto kind) {
      if constexpr ((kind() == Ink::depth) == (Points::axis_count == 3)) {
        add_tiles(points, run, drawing, static_cast<Tally<kind()>*>(tallies));
      }
    });
  });
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "core/point_array.h"

namespace nearglow {

HWY_EXPORT(resolve);
HWY_EXPORT(splat);

void resolve_run(std::span<const Buffer<std::byte>> images, Ink ink, std::size_t first, std::size_t count,
                 Splat* splats) {
  HWY_DYNAMIC_DISPATCH(resolve)(images, ink, first, count, splats);
}

void splat_rows(const Run& run, const Drawing& drawing, Ink ink, void* tallies) {
  if (run.positions.is_interleaved()) return HWY_DYNAMIC_DISPATCH(splat)(run, drawing, ink, tallies);
  const PointArray copy = PointArray::copy_of(run.positions);
  HWY_DYNAMIC_DISPATCH(splat)({copy.positions(), run.colors, run.boxes}, drawing, ink, tallies);
}

}  // namespace nearglow
#endif
