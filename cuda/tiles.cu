#include "cuda/tiles.cuh"

#include <cub/device/device_radix_sort.cuh>

#include "cuda/warp.cuh"

namespace nearglow {
namespace {

constexpr std::string_view what = "sorting points into tiles";

/// Larger chunks give tighter tile boxes. Sorting one of this size takes about 1 GB of scratch memory.
constexpr Row most_chunk_rows = 1 << 26;

template <class Value>
__global__ void morton_keys(const Value* points, unsigned rows, MortonEncoder morton, std::uint32_t* keys,
                            std::uint32_t* offsets) {
  for (unsigned row = grid_thread(); row < rows; row += grid_threads()) {
    keys[row] = morton(points[row]);
    offsets[row] = row;
  }
}

__global__ void order_for_lod(const std::uint32_t* sorted_offsets, unsigned rows, int part_bits,
                              std::uint32_t* offsets, std::uint8_t* row_bucket) {
  for (unsigned slot = grid_thread(); slot < rows; slot += grid_threads()) {
    const std::uint32_t offset = sorted_offsets[lod_order(slot, rows)];
    offsets[slot] = offset;
    row_bucket[offset] = static_cast<std::uint8_t>(slot >> part_bits);
  }
}

template <class Item>
__global__ void permute(const Item* items, const std::uint32_t* offsets, unsigned rows, Item* picked) {
  for (unsigned slot = grid_thread(); slot < rows; slot += grid_threads()) {
    picked[slot] = items[offsets[slot]];
  }
}

/// Builds one BVH level: each warp reduces `PerBox` consecutive points or boxes to their bounding box.
template <unsigned PerBox, class Item, class Number, int Dimensions>
__global__ void build_boxes(const Item* items, Row count, Box<Number, Dimensions>* boxes) {
  for (Row index = grid_warp(); index * PerBox < count; index += grid_warps()) {
    Box<Number, Dimensions> box;
    for (Row item = index * PerBox + lane(); item < min(count, (index + 1) * PerBox);
         item += argmin::warp_size) {
      box.add(items[item]);
    }
    box = warp::bounds(box);
    if (lane() == 0) boxes[index] = box;
  }
}

}  // namespace

DeviceTiles::DeviceTiles(Launcher& launcher, const Positions& interleaved)
    : launcher_(launcher),
      positions_(interleaved),
      offsets_(allocate_device<std::uint32_t>(interleaved.count, what)),
      row_bucket_(allocate_device<std::uint8_t>(interleaved.count, what)) {
  const Row chunk_rows =
      std::bit_floor(std::clamp<Row>(launcher.tuning().chunk_rows, tile_rows, most_chunk_rows));
  index_ = {0, std::countr_zero(chunk_rows), offsets_.get(), row_bucket_.get()};
  const std::size_t box_bytes = with_type(positions_, []<class Points>(const Points&) {
    return sizeof(Box<typename Points::Number, Points::axis_count>);
  });
  for (int level = 0; level < tile_levels; ++level) {
    levels_[level] = allocate_device_bytes(divide_up(positions_.count, rows_under(level)), box_bytes, what);
    index_.levels[level] = levels_[level].get();
  }

  const auto rows = static_cast<unsigned>(std::min(chunk_rows, positions_.count));
  cub::DoubleBuffer<std::uint32_t> none;
  NEARGLOW_CHECK(cub::DeviceRadixSort::SortPairs(nullptr, scratch_.cub_bytes, none, none, rows));
  scratch_.for_cub = allocate_device<std::byte>(scratch_.cub_bytes, what);
  scratch_.keys_then_points = allocate_device_bytes(rows, positions_.point_bytes(), what);
  scratch_.offsets = allocate_device<std::uint32_t>(2 * Row{rows}, what);
}

void DeviceTiles::sort_next(std::byte* coordinates, PackedColor* colors, const MortonEncoder& morton) {
  const Row first = index_.sorted_rows;
  const auto rows = static_cast<unsigned>(std::min(Row{1} << index_.chunk_bits, positions_.count - first));
  with_type(positions_, [&]<class Points>(const Points&) {
    sort_chunk<Points>(reinterpret_cast<typename Points::Value*>(coordinates) + first,
                       colors != nullptr ? colors + first : nullptr, rows, morton);
  });
  index_.sorted_rows += rows;
  if (index_.sorted_rows == positions_.count) {
    launcher_.device().finish();
    scratch_ = {};
  }
}

template <class Points>
void DeviceTiles::sort_chunk(typename Points::Value* points, PackedColor* colors, unsigned rows,
                             const MortonEncoder& morton) {
  using Value = typename Points::Value;
  using Item = Box<typename Points::Number, Points::axis_count>;
  const Row first = index_.sorted_rows;
  const cudaStream_t stream = launcher_.device().stream();

  auto* key_room = reinterpret_cast<std::uint32_t*>(scratch_.keys_then_points.get());
  cub::DoubleBuffer<std::uint32_t> keys(key_room, key_room + rows);
  cub::DoubleBuffer<std::uint32_t> sorted(scratch_.offsets.get(), scratch_.offsets.get() + rows);
  launcher_.launch(morton_keys<Value>, rows, points, rows, morton, keys.Current(), sorted.Current());
  NEARGLOW_CHECK(cub::DeviceRadixSort::SortPairs(scratch_.for_cub.get(), scratch_.cub_bytes, keys, sorted,
                                                 rows, 0, 32, stream));

  std::uint32_t* offsets = offsets_.get() + first;
  launcher_.launch(order_for_lod, rows, sorted.Current(), rows, index_.chunk_bits - 8, offsets,
                   row_bucket_.get() + first);
  const auto reorder = [&]<class Thing>(Thing* things) {
    auto* room = reinterpret_cast<Thing*>(scratch_.keys_then_points.get());
    launcher_.launch(permute<Thing>, rows, things, offsets, rows, room);
    NEARGLOW_CHECK(cudaMemcpyAsync(things, room, rows * sizeof(Thing), cudaMemcpyDeviceToDevice, stream));
  };
  reorder(points);
  if (colors != nullptr) reorder(colors);

  // A box that straddles this chunk and the previous one is rebuilt from all of its children.
  const auto boxes = [&](int level) { return reinterpret_cast<Item*>(levels_[level].get()); };
  launcher_.launch(build_boxes<tile_rows, Value, typename Points::Number, Points::axis_count>,
                   divide_up(rows, tile_rows) * argmin::warp_size, points, rows,
                   boxes(0) + first / tile_rows);
  for (int level = 1; level < tile_levels; ++level) {
    const Row first_box = first / rows_under(level);
    const Row children = divide_up(first + rows, rows_under(level - 1)) - first_box * tile_fanout;
    launcher_.launch(build_boxes<tile_fanout, Item, typename Points::Number, Points::axis_count>, children,
                     boxes(level - 1) + first_box * tile_fanout, children, boxes(level) + first_box);
  }
}

}  // namespace nearglow
