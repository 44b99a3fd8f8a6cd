#pragma once

#include "core/point_set.h"
#include "tests/support/cloud.h"

namespace nearglow {

/// The distributions that trouble spatial indexes.
enum class Shape { uniform, clusters, duplicates, line, ring, outliers, gaps };

inline constexpr std::array all_shapes{Shape::uniform, Shape::clusters, Shape::duplicates, Shape::line,
                                       Shape::ring,    Shape::outliers, Shape::gaps};

inline const Bounds unit_cube{Point(0.0), Point(1.0), 2};

/// Points of a shape whose bulk lies in the unit cube, scaled by `size` and then moved to `corner`.
TestCloud shaped_cloud(Shape shape, Row count, Layout layout, unsigned seed, double size = 1,
                       double corner = 0);

/// What plain_scan gives.
Candidate plain_answer(const Positions& positions, const Metric& metric);

/// Every candidate, best first.
std::vector<Candidate> plain_order(const Positions& positions, const Metric& metric);

/// The image that one plain loop gives. `colors` may be empty.
std::vector<Splat> plain_splats(const Positions& positions, std::span<const PackedColor> colors,
                                const Drawing& drawing);

/// The image that an engine gives.
std::vector<Splat> splats_of(PointSet& points, Drawing drawing);

}  // namespace nearglow
