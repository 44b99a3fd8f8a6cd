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
  style.palette = uploads.add(style.palette);
  style.codes = uploads.add(style.codes);
  style.colors = uploads.add(style.colors);
  style.kept = uploads.add(style.kept);
  style.selected = uploads.add(style.selected);
  style.matched = uploads.add(style.matched);
  with_type(positions, [&]<class Points>(const Points& points) {
    launcher.launch(style_slots<Points>, points.count, points, index, style, colors);
  });
  launcher.device().finish();
}

}  // namespace nearglow
