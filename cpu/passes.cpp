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
void place_loop(const Kind scene, Row first, Row count, float* HWY_RESTRICT coordinates,
                Paint* HWY_RESTRICT paints) {
  for (Row i = 0; i < count; ++i) {
    const auto point = scene.position(first + i);
    for (int axis = 0; axis < Kind::dimensions; ++axis) {
      coordinates[i * Kind::dimensions + axis] = point[axis];
    }
    if constexpr (Kind::painted) paints[i] = scene.paint(first + i);
  }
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

void place(const Scene& scene, Row first, float* coordinates, std::span<Paint> paints) {
  std::visit([&](const auto& kind) { place_loop(kind, first, paints.size(), coordinates, paints.data()); },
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

void place_rows(const Scene& scene, Row first, float* coordinates, std::span<Paint> paints) {
  HWY_DYNAMIC_DISPATCH(place)(scene, first, coordinates, paints);
}

void paint_rows(const Scene& scene, Row first, std::span<Paint> paints) {
  const auto paint = [&]<class Kind>(const Kind kind) {
    if constexpr (Kind::painted)
      std::generate(paints.begin(), paints.end(), [&] { return kind.paint(first++); });
  };
  std::visit(paint, scene);
}

void project_rows(const Positions& positions, const Paint* paints, const Drawing& drawing, Sprite* sprites) {
  HWY_DYNAMIC_DISPATCH(project)(positions, paints, drawing, sprites);
}

}  // namespace nearglow
#endif
