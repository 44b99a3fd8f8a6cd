#include "cpu/passes.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/passes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

// The loops take their parameters by value, so the compiler knows that no store aliases them.

template <class Kind>
void place_loop(const Kind scene, Row first, Row count, float* HWY_RESTRICT coordinates,
                FlameState* /*states*/, PackedColor* HWY_RESTRICT colors) {
  for (Row i = 0; i < count; ++i) {
    const auto point = scene.position(first + i);
    for (int axis = 0; axis < Kind::dimensions; ++axis) {
      coordinates[i * Kind::dimensions + axis] = point[axis];
    }
    if constexpr (Kind::has_colors) colors[i] = scene.color(first + i);
  }
}

void place_loop(const Flame flame, Row first, Row count, float* HWY_RESTRICT coordinates,
                FlameState* HWY_RESTRICT states, PackedColor* HWY_RESTRICT colors) {
  for (Row i = 0; i < count; ++i) {
    const auto [point, state] = flame.advance(first + i, [&] {
      return Flame::Walker{{coordinates[2 * i], coordinates[2 * i + 1]}, states[i]};
    });
    coordinates[2 * i] = point.x;
    coordinates[2 * i + 1] = point.y;
    states[i] = state;
    colors[i] = Flame::color_in(state);
  }
}

void place_loop(const Primes /*primes*/, Row /*first*/, Row /*count*/, float* /*coordinates*/,
                FlameState* /*states*/, PackedColor* /*colors*/) {
  throw std::logic_error("the primes are sieved, not moved");
}

template <class Points>
void project_loop(const Points points, const PackedColor* colors, const Drawing drawing,
                  Sprite* HWY_RESTRICT sprites) {
  for (Row row = 0; row < points.count; ++row) {
    const auto point = points[row];
    sprites[row] = drawing.sprite(point, colors != nullptr ? colors[row] : drawing.height_colors(point));
  }
}

void place(const Scene& scene, Row first, float* coordinates, FlameState* states,
           std::span<PackedColor> colors) {
  std::visit(
      [&](const auto& kind) { place_loop(kind, first, colors.size(), coordinates, states, colors.data()); },
      scene);
}

void project(const Positions& positions, const PackedColor* colors, const Drawing& drawing, Sprite* sprites) {
  with_type(positions, [&](const auto& points) { project_loop(points, colors, drawing, sprites); });
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow {

HWY_EXPORT(place);
HWY_EXPORT(project);

void compute_positions(const Scene& scene, Row first, float* coordinates, FlameState* states,
                       std::span<PackedColor> colors) {
  HWY_DYNAMIC_DISPATCH(place)(scene, first, coordinates, states, colors);
}

void color_rows(const Scene& scene, Row first, const FlameState* states, std::span<PackedColor> colors) {
  const auto color = [&]<class Kind>(const Kind kind) {
    if constexpr (std::is_same_v<Kind, Flame>) {
      std::transform(states, states + colors.size(), colors.begin(),
                     [](FlameState state) { return Flame::color_in(state); });
    } else if constexpr (Kind::has_colors) {
      std::generate(colors.begin(), colors.end(), [&] { return kind.color(first++); });
    }
  };
  std::visit(color, scene);
}

void project_rows(const Positions& positions, const PackedColor* colors, const Drawing& drawing,
                  Sprite* sprites) {
  HWY_DYNAMIC_DISPATCH(project)(positions, colors, drawing, sprites);
}

}  // namespace nearglow
#endif
