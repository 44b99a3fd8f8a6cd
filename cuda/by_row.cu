#include "cuda/by_row.cuh"

#include <algorithm>
#include <span>
#include <vector>

namespace nearglow {
namespace {

/// Device copies of host arrays, for as long as it lives.
class Uploads {
 public:
  explicit Uploads(const Device& device) : device_(device) {}

  /// Points `items` at a copy of them.
  template <class Item>
  void move(std::span<const Item>& items) {
    if (items.empty()) return;
    std::byte* copy =
        copies_.emplace_back(allocate_device_bytes(items.size(), sizeof(Item), "the points' styling")).get();
    device_.copy(copy, items.data(), items.size_bytes());
    items = {reinterpret_cast<const Item*>(copy), items.size()};
  }

 private:
  const Device& device_;
  std::vector<DeviceArray<std::byte>> copies_;
};

template <class Points>
__global__ void style_slots(Points points, TileIndex index, Style style, PackedColor* colors) {
  for (Row slot = grid_thread(); slot < points.count; slot += grid_threads()) {
    colors[slot] = style(index.row_at(slot), points[slot]);
  }
}

template <class Points>
__global__ void mark_enclosed(Points points, TileIndex index, Lasso lasso, unsigned long long* words) {
  for (Row slot = grid_thread(); slot < points.count; slot += grid_threads()) {
    if (!lasso.takes(points[slot])) continue;
    const Row row = index.row_at(slot);
    atomicOr(words + row / 64, 1ULL << row % 64);
  }
}

template <class Items, class Item>
__global__ void scatter_to_rows(Items items, TileIndex index, Row first, Row rows, Item* by_row) {
  for (Row slot = first + grid_thread(); slot < first + rows; slot += grid_threads()) {
    by_row[index.row_at(slot) - first] = items[slot];
  }
}

/// Copies the first `count` of some items, one for each slot, to any memory in the order of their rows. It
/// takes whole chunks at a time, so it needs little room, and the two arrays may be the same.
template <class Items, class Item>
void copy_by_row(Launcher& launcher, const Items& items, Row count, const TileIndex& index, Item* by_row) {
  const Row part_rows = Row{1} << std::max(index.chunk_bits, 24);
  const auto room = allocate_device<Item>(std::min(part_rows, count), "putting points in order");
  for (Row first = 0; first < count; first += part_rows) {
    const Row rows = std::min(part_rows, count - first);
    launcher.launch(scatter_to_rows<Items, Item>, rows, items, index, first, rows, room.get());
    launcher.device().copy(by_row + first, room.get(), rows * sizeof(Item));
  }
}

}  // namespace

void style_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index,
                     const Style& style, PackedColor* colors) {
  Uploads uploads(launcher.device());
  Style here = style;
  uploads.move(here.palette);
  uploads.move(here.codes);
  uploads.move(here.colors);
  uploads.move(here.kept);
  uploads.move(here.selected);
  with_type(positions, [&]<class Points>(const Points& points) {
    launcher.launch(style_slots<Points>, points.count, points, index, here, colors);
  });
  launcher.device().finish();
}

RowSet enclose_on_device(Launcher& launcher, const Positions& positions, const TileIndex& index,
                         const Lasso& lasso) {
  RowSet taken(positions.count);
  if (positions.count == 0) return taken;
  Uploads uploads(launcher.device());
  Lasso here = lasso;
  uploads.move(here.outline_px.edges);
  uploads.move(here.outline_px.band_starts);
  const auto words = allocate_device<unsigned long long>(taken.words().size(), "a selection");
  launcher.device().clear(words.get(), taken.words().size_bytes());
  with_type(positions, [&]<class Points>(const Points& points) {
    launcher.launch(mark_enclosed<Points>, points.count, points, index, here, words.get());
  });
  launcher.device().copy(taken.words().data(), words.get(), taken.words().size_bytes());
  return taken;
}

PointArray snapshot_of_device(Launcher& launcher, const Positions& positions, const TileIndex& index) {
  PointArray copy(positions.count, positions.dimensions, positions.type);
  with_type(positions, [&]<class Points>(const Points& points) {
    auto* by_row =
        reinterpret_cast<typename Points::Value*>(copy.coordinates<typename Points::Number>().data());
    copy_by_row(launcher, points, points.count, index, by_row);
  });
  return copy;
}

void unsort_colors(Launcher& launcher, const TileIndex& index, PackedColor* colors) {
  if (index.sorted_rows > 0) copy_by_row(launcher, colors, index.sorted_rows, index, colors);
}

}  // namespace nearglow
