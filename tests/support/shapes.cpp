#include "tests/support/shapes.h"

#include <algorithm>

namespace nearglow {

TestCloud shaped_cloud(Shape shape, Row count, Layout layout, unsigned seed, double size, double corner) {
  std::mt19937 random(seed);
  const auto any = [&] { return static_cast<double>(random()) * 0x1p-32; };
  const auto step = [&](unsigned steps) { return static_cast<double>(random() % steps) / steps; };
  const auto next = [&]() -> Point {
    const Point anywhere(any(), any(), any());
    switch (shape) {
      case Shape::clusters:
        return Point(step(3), step(2), step(2)) + anywhere * (random() % 2 == 0 ? 1e-2 : 1e-6);
      case Shape::duplicates:
        return {step(4), step(4), step(2)};
      case Shape::line:
        return {anywhere.x, 0.5, anywhere.x};
      case Shape::ring:
        return {0.5 + std::cos(7 * anywhere.x) / 2, 0.5 + std::sin(7 * anywhere.x) / 2, 0.5};
      case Shape::outliers:
        return random() % 300 == 0 ? (anywhere - 0.5) * std::pow(10.0, random() % 39) : anywhere;
      case Shape::gaps:
        return random() % 3 == 0 ? Point(anywhere.x, random() % 2 == 0 ? NAN : -HUGE_VAL, 0) : anywhere;
      case Shape::uniform:
        break;
    }
    return anywhere;
  };
  std::vector<Point> points(count);
  std::generate(points.begin(), points.end(), [&] { return corner + size * next(); });
  return {points, layout};
}

Candidate plain_answer(const Positions& positions, const Metric& metric) {
  return with_types(positions, metric,
                    [](const auto& points, const auto& key) { return plain_scan(points, key); });
}

std::vector<Candidate> plain_order(const Positions& positions, const Metric& metric) {
  std::vector<Candidate> all;
  with_types(positions, metric, [&](const auto& points, const auto& key_of_point) {
    for (Row row = 0; row < points.count; ++row) {
      if (const Candidate one{key_of_point(points[row]), row}) all.push_back(one);
    }
    return Candidate{};
  });
  std::sort(all.begin(), all.end());
  return all;
}

std::vector<Splat> plain_splats(const Positions& positions, std::span<const PackedColor> colors,
                                const Drawing& drawing) {
  const Projection& projection = drawing.projection;
  std::vector<Splat> splats(projection.pixels());
  std::vector<Accumulator<AccumulateMode::color>> sums(splats.size());
  with_type(positions, [&](const auto& points) {
    for (Row row = 0; row < points.count; ++row) {
      const ScreenPoint spot = projection(points[row]);
      if (!projection.in_view(spot)) continue;
      const int pixel = static_cast<int>(spot.y_px) * projection.screen_px().x + static_cast<int>(spot.x_px);
      const PackedColor color = colors.empty() ? drawing.height_colors(points[row]) : colors[row];
      sums[pixel].add({{1, channel_of(color, 0), channel_of(color, 1), channel_of(color, 2)}});
      splats[pixel] = std::max(splats[pixel], depth_splat(spot.depth, color));
    }
  });
  if (positions.dimensions == 3) return splats;
  // A mean of positions on the colour map is one too.
  const Splat keep = !colors.empty() && colors.front() >= rgb_flag ? ~Splat{0} : ~Splat{rgb_flag};
  std::ranges::transform(sums, splats.begin(), [&](const auto& sum) { return sum.splat() & keep; });
  return splats;
}

std::vector<Splat> splats_of(PointSet& points, Drawing drawing) {
  std::vector<Splat> splats(drawing.projection.pixels(), 0xBAD);
  drawing.form = Form::splats;
  drawing.canvas = {splats.data()};
  points.draw(drawing);
  return splats;
}

}  // namespace nearglow
