#include "core/error.h"
#include "cuda/passes.cuh"

namespace nearglow {
namespace {

template <class Points>
__global__ void gather_unsorted(Points points, Row sorted_rows, const Row* rows, unsigned count,
                                typename Points::Value* found) {
  for (unsigned i = grid_thread(); i < count; i += grid_threads()) {
    if (const Row row = rows[i]; row >= sorted_rows) found[i] = points[row];
  }
}

/// A full row-to-slot map would take four bytes per point. Instead the one-byte `row_bucket` narrows a row to
/// 1/256 of its chunk, which this many blocks then search.
constexpr unsigned blocks_per_row = 16;

template <class Points>
__global__ void gather_sorted(Points points, TileIndex index, const Row* rows, unsigned count,
                              typename Points::Value* found) {
  __shared__ Row wanted;
  const Row part_rows = Row{1} << (index.chunk_bits - 8);
  for (unsigned job = blockIdx.x; job < count * blocks_per_row; job += gridDim.x) {
    // `rows` is in pinned host memory, so one thread reads it for the whole block.
    __syncthreads();
    if (threadIdx.x == 0) wanted = rows[job / blocks_per_row];
    __syncthreads();
    const Row row = wanted;
    if (row >= index.sorted_rows) continue;

    const Row first = index.chunk_start(row) + index.row_bucket[row] * part_rows;
    const Row last = min(first + part_rows, index.sorted_rows);
    const auto offset = static_cast<std::uint32_t>(row - index.chunk_start(row));
    Row slot = last;
#pragma unroll 8
    for (Row at = first + job % blocks_per_row * blockDim.x + threadIdx.x; at < last;
         at += blocks_per_row * blockDim.x) {
      if (index.offsets[at] == offset) slot = at;
    }
    if (slot != last) found[job / blocks_per_row] = points[slot];
  }
}

template <class Items, class Item>
__global__ void scatter_to_rows(Items items, TileIndex index, RowRange slots, RowRange rows, Item* by_row) {
  for (Row slot = slots.first + grid_thread(); slot < slots.end(); slot += grid_threads()) {
    if (const Row at = index.row_at(slot) - rows.first; at < rows.count) by_row[at] = items[slot];
  }
}

/// Rows are put in order this many at a time: whole chunks, so that an array can be reordered in place.
Row part_rows_of(const TileIndex& index) {
  return Row{1} << std::max(index.chunk_bits, 24);
}

/// Scratch memory for one part. If the GPU is full it is in host memory, which is slow to scatter to.
class PartRoom {
 public:
  PartRoom(const TileIndex& index, Row rows, std::size_t item_bytes) {
    const Row count = std::min(part_rows_of(index), rows);
    try {
      on_device_ = allocate_device_bytes(count, item_bytes, "putting points in order");
    } catch (const OutOfMemory&) {
      on_host_ = allocate_pinned<std::byte>(count * item_bytes);
    }
  }

  template <class Item>
  Item* as() const {
    return reinterpret_cast<Item*>(on_host_ ? on_host_.get() : on_device_.get());
  }

 private:
  DeviceArray<std::byte> on_device_;
  PinnedArray<std::byte> on_host_;
};

/// Copies `rows` to any memory space in row order, from `count` items in slot order.
template <class Items, class Item>
void copy_by_row(Launcher& launcher, const Items& items, Row count, const TileIndex& index, RowRange rows,
                 const PartRoom& room, Item* by_row) {
  const Row part_rows = part_rows_of(index);
  for (Row row = rows.first; row < rows.end();) {
    const Row start = row / part_rows * part_rows;
    const RowRange slots{start, std::min(part_rows, count - start)};
    const RowRange part{row, std::min(slots.end(), rows.end()) - row};
    launcher.launch(scatter_to_rows<Items, Item>, slots.count, items, index, slots, part, room.as<Item>());
    launcher.device().copy(by_row + (row - rows.first), room.as<Item>(), part.count * sizeof(Item));
    row = part.end();
  }
}

}  // namespace

PointArray Gatherer::gather(const Positions& positions, const TileIndex& index, std::span<const Row> rows) {
  PointArray found(rows.size(), positions.dimensions, positions.type);
  with_type(positions, [&]<class Points>(const Points& points) {
    auto* pinned = reinterpret_cast<typename Points::Value*>(points_.get());
    for (std::size_t done = 0; done < rows.size(); done += capacity) {
      const auto count = static_cast<unsigned>(std::min(rows.size() - done, capacity));
      std::copy_n(rows.begin() + done, count, rows_.get());
      if (index.sorted_rows < points.count)
        launcher_.launch(gather_unsorted<Points>, count, points, index.sorted_rows, rows_.get(), count,
                         pinned);
      if (index.sorted_rows > 0) {
        launcher_.launch_blocks(gather_sorted<Points>, count * blocks_per_row, points, index, rows_.get(),
                                count, pinned);
      }
      launcher_.device().finish();
      std::copy_n(pinned, count, found.values<Points>() + done);
    }
  });
  return found;
}

PointArray Gatherer::gather(const Positions& positions, const TileIndex& index, RowRange rows) {
  PointArray found(rows.count, positions.dimensions, positions.type);
  with_type(positions, [&]<class Points>(const Points& points) {
    copy_by_row(launcher_, points, points.count, index, rows,
                PartRoom(index, rows.count, positions.point_bytes()), found.values<Points>());
  });
  return found;
}

void unsort(Launcher& launcher, const TileIndex& index, const Positions* positions, PackedColor* colors) {
  const RowRange sorted{0, index.sorted_rows};
  if (sorted.count == 0) return;
  const PartRoom room(index, sorted.count,
                      positions != nullptr ? positions->point_bytes() : sizeof(PackedColor));
  if (colors != nullptr) copy_by_row(launcher, colors, sorted.count, index, sorted, room, colors);
  if (positions == nullptr) return;
  with_type(*positions, [&]<class Points>(const Points& points) {
    auto* in_place = reinterpret_cast<typename Points::Value*>(const_cast<std::byte*>(positions->axes[0]));
    copy_by_row(launcher, points, sorted.count, index, sorted, room, in_place);
  });
}

}  // namespace nearglow
