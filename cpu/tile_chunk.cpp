#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/key_sort.h"
#include "cpu/tiles.h"

namespace nearglow {
namespace {

constexpr std::string_view what = "sorting points into tiles";

/// Returns `morton_code << 32 | row` for every row, sorted. `room` is scratch space, one word per row.
template <class Points>
Buffer<std::uint64_t> sorted_keys(const Points& points, const MortonEncoder& morton,
                                  std::span<std::uint32_t> room) {
  tbb::parallel_for(tbb::blocked_range<Row>(0, points.count),
                    [points, morton, places = room.data()](const tbb::blocked_range<Row>& rows) {
                      for (Row row = rows.begin(), end = rows.end(); row < end; ++row) {
                        places[row] = morton(points[row]);
                      }
                    });
  return sorted_with_indices(room);
}

}  // namespace

TileChunk::TileChunk(const Positions& positions, const PackedColor* colors, Row first_row,
                     const MortonEncoder& morton)
    : first_row_(first_row),
      points_(positions.count, positions.dimensions, positions.type),
      offsets_(positions.count, what),
      colors_(colors != nullptr ? positions.count : 0, what) {
  with_type(positions, [&](const auto& source) { build(source, colors, morton); });
}

void TileChunk::recolor(const PackedColor* colors) {
  const Row count = colors != nullptr ? offsets_.size() : 0;
  if (colors_.size() != count) colors_ = Buffer<PackedColor>(count, what);
  tbb::parallel_for(tbb::blocked_range<Row>(0, count), [&](const tbb::blocked_range<Row>& slots) {
    for (Row slot = slots.begin(); slot < slots.end(); ++slot) {
      colors_[slot] = colors[row_at(slot)];
    }
  });
}

template <class Number, int Dimensions>
void TileChunk::build(const TypedPositions<Number, Dimensions>& source, const PackedColor* colors,
                      const MortonEncoder& morton) {
  using Item = Box<Number, Dimensions>;
  const auto add_level = [&](Row count) {
    return std::span(reinterpret_cast<Item*>(levels_.emplace_back(count * sizeof(Item), what).data()), count);
  };
  const Buffer<std::uint64_t> keys = sorted_keys(source, morton, offsets_.span());
  const auto count = static_cast<unsigned>(source.count);
  auto* sorted = reinterpret_cast<Vec<Number, Dimensions>*>(points_.coordinates<Number>().data());

  std::span<Item> level = add_level(divide_up(count, tile_rows));
  tbb::parallel_for(std::size_t{0}, level.size(), [&](std::size_t tile) {
    const auto first = static_cast<unsigned>(tile * tile_rows);
    const unsigned last = std::min(first + tile_rows, count);
    // The box is computed in a separate loop, so that these random reads can overlap.
    for (unsigned slot = first; slot < last; ++slot) {
      const auto offset = static_cast<std::uint32_t>(keys[lod_order(slot, count)]);
      offsets_[slot] = offset;
      sorted[slot] = source[offset];
      if (colors != nullptr) colors_[slot] = colors[offset];
    }
    Item box;
    for (unsigned slot = first; slot < last; ++slot) {
      box.add(sorted[slot]);
    }
    level[tile] = box;
  });

  while (level.size() > tile_fanout) {
    const std::span<Item> parents = add_level(divide_up(level.size(), tile_fanout));
    std::fill(parents.begin(), parents.end(), Item{});
    for (std::size_t child = 0; child < level.size(); ++child) {
      parents[child / tile_fanout].add(level[child]);
    }
    level = parents;
  }
}

}  // namespace nearglow
