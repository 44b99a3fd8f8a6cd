#include "cpu/passes.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/passes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

// The loops take their parameters by value, which shows the compiler that no store can change them.

template <class Kind>
void place_loop(const Kind scene, Row first, Row count, float* HWY_RESTRICT coordinates, Trace* /*traces*/,
                Paint* HWY_RESTRICT paints) {
  for (Row i = 0; i < count; ++i) {
    const auto point = scene.position(first + i);
    for (int axis = 0; axis < Kind::dimensions; ++axis) {
      coordinates[i * Kind::dimensions + axis] = point[axis];
    }
    if constexpr (Kind::painted) paints[i] = scene.paint(first + i);
  }
}

void place_loop(const Flame flame, Row first, Row count, float* HWY_RESTRICT coordinates,
                Trace* HWY_RESTRICT traces, Paint* HWY_RESTRICT paints) {
  for (Row i = 0; i < count; ++i) {
    const auto [point, trace] = flame.advance(first + i, [&] {
      return Flame::Walker{{coordinates[2 * i], coordinates[2 * i + 1]}, traces[i]};
    });
    coordinates[2 * i] = point.x;
    coordinates[2 * i + 1] = point.y;
    traces[i] = trace;
    paints[i] = Flame::paint_in(trace);
  }
}

void place_loop(const Primes /*primes*/, Row /*first*/, Row /*count*/, float* /*coordinates*/,
                Trace* /*traces*/, Paint* /*paints*/) {
  throw std::logic_error("the primes are sieved, not moved");
}

template <class Points>
void project_loop(const Points points, const Paint* paints, const Drawing drawing,
                  Sprite* HWY_RESTRICT sprites) {
  for (Row row = 0; row < points.count; ++row) {
    const auto point = points[row];
    sprites[row] =
        sprite_of(point, paints != nullptr ? paints[row] : drawing.tint(point), drawing.projection);
  }
}

void place(const Scene& scene, Row first, float* coordinates, Trace* traces, std::span<Paint> paints) {
  std::visit(
      [&](const auto& kind) { place_loop(kind, first, paints.size(), coordinates, traces, paints.data()); },
      scene);
}

void project(const Positions& positions, const Paint* paints, const Drawing& drawing, Sprite* sprites) {
  with_type(positions, [&](const auto& points) { project_loop(points, paints, drawing, sprites); });
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow {

HWY_EXPORT(place);
HWY_EXPORT(project);

void place_rows(const Scene& scene, Row first, float* coordinates, Trace* traces, std::span<Paint> paints) {
  HWY_DYNAMIC_DISPATCH(place)(scene, first, coordinates, traces, paints);
}

void paint_rows(const Scene& scene, Row first, const Trace* traces, std::span<Paint> paints) {
  const auto paint = [&]<class Kind>(const Kind kind) {
    if constexpr (std::is_same_v<Kind, Flame>) {
      std::transform(traces, traces + paints.size(), paints.begin(),
                     [](Trace trace) { return Flame::paint_in(trace); });
    } else if constexpr (Kind::painted) {
      std::generate(paints.begin(), paints.end(), [&] { return kind.paint(first++); });
    }
  };
  std::visit(paint, scene);
}

void project_rows(const Positions& positions, const Paint* paints, const Drawing& drawing, Sprite* sprites) {
  HWY_DYNAMIC_DISPATCH(project)(positions, paints, drawing, sprites);
}

}  // namespace nearglow
#endif
