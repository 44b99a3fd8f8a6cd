#include "bench/sample_points.h"
#include "core/view.h"

namespace nearglow::bench {
namespace {

const Bounds unit_square{Point(0.0), {1, 1, 0}, 2};

std::span<const glm::vec2> values_of(const ArrayPoints& points) {
  return {reinterpret_cast<const glm::vec2*>(points.positions().axes[0]), points.positions().count};
}

void time_pick(Engine& engine, const SceneChoice& choice, Report& report) {
  const auto points = still_points(engine, choice);
  const Picks picks(*points, 200);
  points->build_index(unit_square, HUGE_VAL);
  report.add({"pick among still points", engine.device_name(), choice.name, choice.count},
             time_all({picks.round_robin("nearglow", *points), threaded_read(points->positions())}));
}

[[gnu::noinline]] void plain_splat(std::span<const glm::vec2> points, glm::vec2 origin_px, glm::vec2 scale,
                                   glm::ivec2 screen_px, std::vector<std::uint32_t>& counts) {
  std::fill(counts.begin(), counts.end(), 0);
  const glm::vec2 size(screen_px);
  for (const glm::vec2 point : points) {
    const glm::vec2 px = origin_px + point * scale;
    if (px.x >= 0 && px.x < size.x && px.y >= 0 && px.y < size.y)
      ++counts[static_cast<int>(px.y) * screen_px.x + static_cast<int>(px.x)];
  }
}

void time_drawing(Engine& engine, const SceneChoice& choice, bool crowded, Report& report) {
  constexpr glm::ivec2 screen_px(1920, 1080);
  const auto points = still_points(engine, choice);
  points->build_index(unit_square, HUGE_VAL);
  const View view =
      View::fitting(unit_square, crowded ? Area{{900, 500}, {14, 14}} : Area{{0, 0}, screen_px});
  std::vector<Splat> splats(screen_px.x * screen_px.y);
  std::vector<std::uint32_t> counts(splats.size());
  const glm::vec2 origin_px = view.to_px({0, 0, 0});
  const glm::vec2 scale = glm::vec2(view.to_px({1, 1, 0})) - origin_px;

  const auto draw = [&] { points->draw({view.projection(screen_px), {splats.data()}, {}, Form::splats}); };
  const auto draw_plainly = [&] { plain_splat(values_of(*points), origin_px, scale, screen_px, counts); };
  const std::vector<Timing> timings =
      time_all({{"nearglow", draw}, {"plain one-thread splat", draw_plainly}}, 0.6);
  require_answer("nearglow's count", points_in(splats), choice.count);
  require_answer("the plain splat's count", std::accumulate(counts.begin(), counts.end(), Row{0}),
                 choice.count);
  report.add(
      {"drawing still points", engine.device_name(), (crowded ? "crowded " : "") + choice.name, choice.count},
      timings);
}

}  // namespace

void cpu_tiles(Engine& engine, const Options& options, Report& report) {
  const auto each_set = [&](Row default_count, const auto& measure) {
    for (const Row count : options.counts_or({default_count})) {
      measure(SceneChoice{"uniform", count});
      measure(SceneChoice{"clusters", count});
    }
  };
  each_set(10'000'000, [&](const SceneChoice& choice) {
    time_drawing(engine, choice, false, report);
    if (choice.name == "uniform") time_drawing(engine, choice, true, report);
  });
  each_set(100'000'000, [&](const SceneChoice& choice) { time_pick(engine, choice, report); });
}

}  // namespace nearglow::bench
