#include "cuda/passes.cuh"

namespace nearglow {
namespace {

template <class Points>
__global__ void style_slots(Points points, TileIndex index, Style style, PackedColor* colors) {
  for (Row slot = grid_thread(); slot < points.count; slot += grid_threads()) {
    colors[slot] = style(index.row_at(slot), points[slot], colors + slot);
  }
}

}  // namespace

void style_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index, Style style,
                     PackedColor* colors) {
  Uploads uploads(launcher.device(), "the points' style");
  style = uploads.add(style);
  with_type(positions, [&]<class Points>(const Points& points) {
    launcher.launch(style_slots<Points>, points.count, points, index, style, colors);
  });
  launcher.device().finish();
}

}  // namespace nearglow
