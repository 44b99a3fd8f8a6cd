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

/// A full row-to-slot map would take four bytes per point. Instead the index narrows a row to a bucket, which
/// this many blocks then search.
constexpr unsigned blocks_per_row = 16;

template <class Points>
__global__ void gather_sorted(Points points, TileIndex index, const Row* rows, unsigned count,
                              typename Points::Value* found) {
  __shared__ Row wanted;
  for (unsigned job = blockIdx.x; job < count * blocks_per_row; job += gridDim.x) {
    // `rows` is in pinned host memory, so one thread reads it for the whole block.
    __syncthreads();
    if (threadIdx.x == 0) wanted = rows[job / blocks_per_row];
    __syncthreads();
    const Row row = wanted;
    if (row >= index.sorted_rows) continue;

    const Row first = index.bucket_start(row);
    const Row last = min(first + index.bucket_rows(), index.sorted_rows);
    const auto offset = static_cast<std::uint32_t>(row - index.volume_start(row));
    Row slot = last;
#pragma unroll 8
    for (Row at = first + job % blocks_per_row * blockDim.x + threadIdx.x; at < last;
         at += blocks_per_row * blockDim.x) {
      if (index.offsets[at] == offset) slot = at;
    }
    if (slot != last) found[job / blocks_per_row] = points[slot];
  }
}

template <class Points>
__global__ void scatter_to_rows(Points points, TileIndex index, RowRange slots, RowRange rows,
                                typename Points::Value* by_row) {
#pragma unroll 4
  for (Row slot = slots.first + grid_thread(); slot < slots.end(); slot += grid_threads()) {
    if (const Row at = index.row_at(slot) - rows.first; at < rows.count) by_row[at] = points[slot];
  }
}

/// The slots that hold `rows`: those of their volumes. Without an index, a volume is one row.
RowRange slots_of(RowRange rows, const TileIndex& index, Row count) {
  const Row first = index.volume_start(rows.first);
  return {first, std::min(index.volume_start(rows.end() - 1) + (Row{1} << index.volume_bits), count) - first};
}

/// Rows are put in order this many at a time.
constexpr Row most_part_rows = 1 << 24;

/// Scratch memory for one part. If the GPU is full it is in host memory, which is slow to scatter to.
class PartRoom {
 public:
  PartRoom(Row count, std::size_t item_bytes) {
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
  const PartRoom room(std::min(rows.count, most_part_rows), positions.point_bytes());
  with_type(positions, [&]<class Points>(const Points& points) {
    using Value = typename Points::Value;
    for (Row done = 0; done < rows.count; done += most_part_rows) {
      const RowRange part{rows.first + done, std::min(most_part_rows, rows.count - done)};
      const RowRange slots = slots_of(part, index, points.count);
      launcher_.launch(scatter_to_rows<Points>, slots.count, points, index, slots, part, room.as<Value>());
      launcher_.device().copy(found.values<Points>() + done, room.as<Value>(), part.count * sizeof(Value));
    }
  });
  return found;
}

}  // namespace nearglow
