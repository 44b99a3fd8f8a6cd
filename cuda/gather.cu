#include "cuda/gather.cuh"

namespace nearglow {
namespace {

template <class Points>
__global__ void gather_unsorted(Points points, Row sorted_rows, const Row* rows, unsigned count,
                                Point* found) {
  for (unsigned i = grid_thread(); i < count; i += grid_threads()) {
    if (const Row row = rows[i]; row >= sorted_rows) found[i] = to_point(points[row]);
  }
}

/// A full map from rows to slots would take four bytes a point. One byte narrows a row down to a 256th of its
/// chunk, which these many blocks then look through.
constexpr unsigned blocks_per_row = 16;

template <class Points>
__global__ void gather_sorted(Points points, TileIndex index, const Row* rows, unsigned count, Point* found) {
  __shared__ Row wanted;
  const Row part_rows = Row{1} << (index.chunk_bits - 8);
  for (unsigned job = blockIdx.x; job < count * blocks_per_row; job += gridDim.x) {
    // The rows lie across the bus, so one thread fetches for all.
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
    if (slot != last) found[job / blocks_per_row] = to_point(points[slot]);
  }
}

}  // namespace

std::vector<Point> Gatherer::gather(const Positions& positions, const TileIndex& index,
                                    std::span<const Row> rows) {
  std::vector<Point> found;
  found.reserve(rows.size());
  while (!rows.empty()) {
    const auto count = static_cast<unsigned>(std::min(rows.size(), capacity));
    std::copy_n(rows.begin(), count, rows_.get());
    with_type(positions, [&]<class Points>(const Points& points) {
      if (index.sorted_rows < points.count) {
        launcher_.launch(gather_unsorted<Points>, count, points, index.sorted_rows, rows_.get(), count,
                         points_.get());
      }
      if (index.sorted_rows > 0) {
        launcher_.launch_blocks(gather_sorted<Points>, count * blocks_per_row, points, index, rows_.get(),
                                count, points_.get());
      }
    });
    launcher_.device().finish();
    found.insert(found.end(), points_.get(), points_.get() + count);
    rows = rows.subspan(count);
  }
  return found;
}

}  // namespace nearglow
