#include "cuda/passes.cuh"

namespace nearglow {
namespace {

template <class Points, class Shape>
__global__ void mark_enclosed(Points points, TileIndex index, Shape shape, unsigned long long* words) {
  for (Row slot = grid_thread(); slot < points.count; slot += grid_threads()) {
    if (!shape.takes(points[slot])) continue;
    const Row row = index.row_at(slot);
    atomicOr(words + row / 64, 1ULL << row % 64);
  }
}

}  // namespace

RowSet select_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index,
                        Region region) {
  RowSet taken(positions.count);
  if (positions.count == 0) return taken;
  Uploads uploads(launcher.device(), "an outline");
  if (auto* lasso = std::get_if<Lasso>(&region)) {
    lasso->outline_px.edges = uploads.add(lasso->outline_px.edges);
    lasso->outline_px.band_starts = uploads.add(lasso->outline_px.band_starts);
  }
  const auto words = allocate_device<unsigned long long>(taken.words().size(), "a selection");
  launcher.device().clear(words.get(), taken.words().size_bytes());
  const auto mark = [&]<class Shape>(const Shape& shape) {
    with_type(positions, [&]<class Points>(const Points& points) {
      launcher.launch(mark_enclosed<Points, Shape>, points.count, points, index, shape, words.get());
    });
  };
  std::visit(mark, region);
  launcher.device().copy(taken.words().data(), words.get(), taken.words().size_bytes());
  return taken;
}

}  // namespace nearglow
