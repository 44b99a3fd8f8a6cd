#include "cuda/passes.cuh"

namespace nearglow {
namespace {

/// A frame's whole job for one chunk of a scene: each point is placed, ranked and drawn while it is in
/// registers.
template <class Kind>
__global__ void move_rank_draw(Kind scene, Row first, unsigned rows, Vec<float, Kind::dimensions>* points,
                               Distance<float> ranking, Projection projection, Sprite* sprites,
                               Reduction reduction) {
  argmin::ThreadMin best;
  for (unsigned i = grid_thread(); i < rows; i += grid_threads()) {
    const Row row = first + i;
    const auto point = scene.position(row);
    points[row] = point;
    best.offer(ranking(point), i);
    if (sprites != nullptr) sprites[row] = sprite_of(point, scene.paint(row), projection);
  }
  reduction.finish(best);
}

template <class Points>
__global__ void draw_sprites(Points points, const Paint* colors, Drawing drawing, Sprite* sprites) {
  for (Row row = grid_thread(); row < points.count; row += grid_threads()) {
    const auto point = points[row];
    sprites[row] =
        sprite_of(point, colors != nullptr ? colors[row] : drawing.tint(point), drawing.projection);
  }
}

template <class Points>
__global__ void gather_rows(Points points, const Row* rows, std::size_t count, Point* found) {
  for (std::size_t i = grid_thread(); i < count; i += grid_threads()) {
    found[i] = to_point(points[rows[i]]);
  }
}

}  // namespace

Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, Row count,
                         const Distance<float>& ranking, const Projection& projection, Sprite* sprites) {
  const auto move = [&]<class Kind>(const Kind& kind) {
    auto* points = reinterpret_cast<Vec<float, Kind::dimensions>*>(coordinates);
    return launcher.reduce(count, [&](Row first, Row rows, Reduction reduction) {
      launcher.launch(move_rank_draw<Kind>, rows, kind, first, static_cast<unsigned>(rows), points, ranking,
                      projection, sprites, reduction);
    });
  };
  return std::visit(move, scene);
}

void draw_on_device(Launcher& launcher, const Positions& positions, const Paint* colors,
                    const Drawing& drawing, Sprite* sprites) {
  with_type(positions, [&]<class Points>(const Points& points) {
    launcher.launch(draw_sprites<Points>, points.count, points, colors, drawing, sprites);
  });
}

void gather_on_device(Launcher& launcher, const Positions& positions, std::span<const Row> rows,
                      Point* points) {
  with_type(positions, [&]<class Points>(const Points& typed) {
    launcher.launch(gather_rows<Points>, rows.size(), typed, rows.data(), rows.size(), points);
  });
}

}  // namespace nearglow
