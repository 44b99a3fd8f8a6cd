#include "cuda/tiles.cuh"

#include <cub/device/device_radix_sort.cuh>

#include "core/error.h"
#include "core/hilbert.h"
#include "cuda/warp.cuh"

namespace nearglow {
namespace {

constexpr std::string_view what = "sorting points into tiles";

/// Sorting a chunk of this size takes about 1 GB of scratch memory.
constexpr Row most_chunk_rows = 1 << 26;

/// With this many of the largest chunks, a row within its volume takes all 32 bits.
constexpr Row most_volume_chunks = 64;

template <int Dimensions>
__device__ constexpr HilbertTable<Dimensions> hilbert{};

__global__ void number_rows(Stripe chunk, std::uint32_t first_offset, std::uint32_t* offsets) {
  for (unsigned i = grid_thread(); i < chunk.rows; i += grid_threads()) {
    offsets[chunk.slot(i)] = first_offset + i;
  }
}

template <class Points>
__global__ void write_keys(Stripe stripe, const typename Points::Value* points, MortonEncoder morton,
                           std::uint32_t* keys, std::uint32_t* order) {
  // A 2D code has one level more than the table takes. That level stays in Morton order.
  constexpr int finest_bits = 32 / Points::axis_count * Points::axis_count - hilbert_bits;
  for (unsigned i = grid_thread(); i < stripe.rows; i += grid_threads()) {
    const std::uint32_t code = morton(points[stripe.slot(i)]);
    const std::uint32_t along = hilbert<Points::axis_count>(code >> finest_bits);
    keys[i] = code == UINT32_MAX ? code : along << finest_bits | code % (1U << finest_bits);
    order[i] = i;
  }
}

template <class Item>
__global__ void read_in_order(Stripe stripe, const Item* items, const std::uint32_t* order, Item* picked) {
  for (unsigned i = grid_thread(); i < stripe.rows; i += grid_threads()) {
    picked[i] = items[stripe.slot(order[lod_order(i, stripe.rows)])];
  }
}

template <class Item>
__global__ void write_back(Stripe stripe, const Item* picked, Item* items) {
  for (unsigned i = grid_thread(); i < stripe.rows; i += grid_threads()) {
    items[stripe.slot(i)] = picked[i];
  }
}

__global__ void record_buckets(Stripe stripe, TileIndex index, std::uint8_t* row_chunk,
                               std::uint8_t* row_bucket) {
  for (unsigned i = grid_thread(); i < stripe.rows; i += grid_threads()) {
    const Row slot = stripe.slot(i);
    const Row row = index.row_at(slot);
    const Row bucket = (slot - index.volume_start(slot)) >> (index.chunk_bits - 8);
    row_bucket[row] = static_cast<std::uint8_t>(bucket);
    if (row_chunk != nullptr) row_chunk[row] = static_cast<std::uint8_t>(bucket >> 8);
  }
}

/// One warp reduces up to `most` consecutive points or boxes from `first` on to their bounding box.
template <class Item, class Bounding>
__device__ void bound_run(const Item* items, Row first, unsigned most, Row count, Bounding* boxes) {
  Bounding box;
  for (Row item = first + lane(); item < min(count, first + most); item += warp::size) {
    box.add(items[item]);
  }
  box = warp::bounds(box);
  if (lane() == 0) boxes[first / most] = box;
}

template <class Value, class Bounding>
__global__ void bound_tiles(Stripe stripe, const Value* points, Row count, Bounding* boxes) {
  for (unsigned tile = grid_warp(); tile * tile_rows < stripe.rows; tile += grid_warps()) {
    bound_run(points, stripe.slot(tile * tile_rows), tile_rows, count, boxes);
  }
}

template <class Bounding>
__global__ void bound_parents(Row first_parent, const Bounding* children, Row count, Bounding* parents) {
  for (Row parent = first_parent + grid_warp(); parent * tile_fanout < count; parent += grid_warps()) {
    bound_run(children, parent * tile_fanout, tile_fanout, count, parents);
  }
}

/// Moves every item to its row with no scratch memory, by following the permutation's cycles from many slots
/// at once. A thread lifts an item by swapping the slot's own number into `offsets`. If that was there
/// already, another thread has lifted the item, and the chain ends by filling the hole that it left.
template <class Value>
__global__ void follow_cycles(TileIndex index, std::uint32_t* offsets, Value* points, PackedColor* colors) {
  struct Item {
    Value point;
    PackedColor color;
  } held{};
  bool is_holding = false;
  // One loop for starts and steps alike, so that a lane whose chain has ended need not wait for the others.
  for (Row start = grid_thread(), slot = start; start < index.sorted_rows;) {
    const Item found{points != nullptr ? points[slot] : Value{}, colors != nullptr ? colors[slot] : 0};
    const auto own = static_cast<std::uint32_t>(slot - index.volume_start(slot));
    // acq_rel puts the read of whoever lifts an item before the write of whoever fills its hole.
    const std::uint32_t next = cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>(offsets[slot])
                                   .exchange(own, cuda::memory_order_acq_rel);
    if (is_holding && points != nullptr) points[slot] = held.point;
    if (is_holding && colors != nullptr) colors[slot] = held.color;
    held = found;
    is_holding = next != own;
    slot = is_holding ? index.volume_start(slot) + next : start += grid_threads();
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
  const int chunk_bits = std::countr_zero(chunk_rows);
  index_ = {0, chunk_bits, chunk_bits, offsets_.get(), nullptr, row_bucket_.get()};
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
  scratch_.keys_then_items = allocate_device_bytes(rows, positions_.point_bytes(), what);
  scratch_.order = allocate_device<std::uint32_t>(2 * Row{rows}, what);

  for (Row first = 0; first < positions_.count; first += chunk_rows) {
    steps_.push_back({first, static_cast<unsigned>(std::min(chunk_rows, positions_.count - first)),
                      chunk_bits, chunk_bits});
  }
  plan_stripes();
}

void DeviceTiles::plan_stripes() {
  const Row chunk_rows = Row{1} << index_.chunk_bits;
  const Row full_chunks = positions_.count / chunk_rows;
  // A part is made of whole tiles.
  const Row volume_chunks = std::min(most_volume_chunks, chunk_rows / tile_rows);
  if (std::min(full_chunks, volume_chunks) < 2) return;
  // A picture that found no room would cost the whole index.
  constexpr std::size_t picture_bytes = 512 << 20;
  if (free_device_bytes() < positions_.count + picture_bytes) return;
  try {
    row_chunk_ = allocate_device<std::uint8_t>(positions_.count, what);
  } catch (const OutOfMemory&) {
    return;
  }
  index_.row_chunk = row_chunk_.get();
  index_.volume_bits = std::countr_zero(volume_chunks * chunk_rows);
  for (Row chunk = 0; chunk + 2 <= full_chunks; chunk += volume_chunks) {
    const Row chunks = std::min(volume_chunks, full_chunks - chunk);
    const Row part_rows = chunk_rows / std::bit_ceil(chunks);
    for (Row first = 0; first < chunk_rows; first += part_rows) {
      steps_.push_back({chunk * chunk_rows + first, static_cast<unsigned>(chunks * part_rows),
                        std::countr_zero(part_rows), index_.chunk_bits});
    }
  }
}

void DeviceTiles::sort_next(std::byte* coordinates, PackedColor* colors, const MortonEncoder& morton) {
  const Stripe& stripe = steps_[done_++];
  if (const bool is_new_chunk = stripe.first == index_.sorted_rows; is_new_chunk) {
    launcher_.launch(number_rows, stripe.rows, stripe,
                     static_cast<std::uint32_t>(stripe.first - index_.volume_start(stripe.first)),
                     offsets_.get());
    index_.sorted_rows += stripe.rows;
  }
  with_type(positions_, [&]<class Points>(const Points&) {
    auto* points = reinterpret_cast<typename Points::Value*>(coordinates);
    sort<Points>(stripe, points, colors, morton);
    rebuild_boxes<Points>(stripe, points);
  });
  if (done_ == steps_.size()) {
    launcher_.device().finish();
    scratch_ = {};
  }
}

template <class Points>
void DeviceTiles::sort(const Stripe& stripe, typename Points::Value* points, PackedColor* colors,
                       const MortonEncoder& morton) {
  const unsigned rows = stripe.rows;
  auto* key_room = reinterpret_cast<std::uint32_t*>(scratch_.keys_then_items.get());
  cub::DoubleBuffer<std::uint32_t> keys(key_room, key_room + rows);
  cub::DoubleBuffer<std::uint32_t> order(scratch_.order.get(), scratch_.order.get() + rows);
  launcher_.launch(write_keys<Points>, rows, stripe, points, morton, keys.Current(), order.Current());
  NEARGLOW_CHECK(cub::DeviceRadixSort::SortPairs(scratch_.for_cub.get(), scratch_.cub_bytes, keys, order,
                                                 rows, 0, 32, launcher_.device().stream()));

  const auto reorder = [&]<class Item>(Item* items) {
    auto* room = reinterpret_cast<Item*>(scratch_.keys_then_items.get());
    launcher_.launch(read_in_order<Item>, rows, stripe, items, order.Current(), room);
    launcher_.launch(write_back<Item>, rows, stripe, room, items);
  };
  reorder(points);
  reorder(offsets_.get());
  if (colors != nullptr) reorder(colors);
  launcher_.launch(record_buckets, rows, stripe, index_, row_chunk_.get(), row_bucket_.get());
}

template <class Points>
void DeviceTiles::rebuild_boxes(const Stripe& stripe, const typename Points::Value* points) {
  using Bounding = Box<typename Points::Number, Points::axis_count>;
  const auto boxes = [&](int level) { return reinterpret_cast<Bounding*>(levels_[level].get()); };
  launcher_.launch(bound_tiles<typename Points::Value, Bounding>,
                   divide_up(stripe.rows, tile_rows) * warp::size, stripe, points, index_.sorted_rows,
                   boxes(0));
  // The upper levels are small, so all their boxes from the stripe's start on are rebuilt.
  for (int level = 1; level < tile_levels; ++level) {
    const Row first = stripe.first / rows_under(level);
    const Row children = divide_up(index_.sorted_rows, rows_under(level - 1));
    launcher_.launch(bound_parents<Bounding>, children - first * tile_fanout, first, boxes(level - 1),
                     children, boxes(level));
  }
}

void DeviceTiles::unsort(std::byte* coordinates, PackedColor* colors) && {
  with_type(positions_, [&]<class Points>(const Points&) {
    using Value = typename Points::Value;
    launcher_.launch(follow_cycles<Value>, index_.sorted_rows, index_, offsets_.get(),
                     reinterpret_cast<Value*>(coordinates), colors);
  });
  launcher_.device().finish();
}

}  // namespace nearglow
