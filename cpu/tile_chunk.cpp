#include <hwy/contrib/sort/vqsort.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "cpu/tiles.h"

namespace nearglow {
namespace {

constexpr std::string_view what = "sorting points into tiles";

/// Returns `morton_code << 32 | row` for every row, sorted. `room` is scratch space, one word per row.
///
/// A sample sort: rows are scattered into buckets that a sample makes about equally full, whatever the
/// distribution, and each thread then sorts whole buckets in its own cache.
template <class Points>
Buffer<std::uint64_t> sorted_keys(const Points& points, const MortonEncoder& morton,
                                  std::span<std::uint32_t> room) {
  tbb::parallel_for(tbb::blocked_range<Row>(0, points.count),
                    [points, morton, places = room.data()](const tbb::blocked_range<Row>& rows) {
                      for (Row row = rows.begin(), end = rows.end(); row < end; ++row) {
                        places[row] = morton(points[row]);
                      }
                    });
  const auto key_at = [&](Row row) { return std::uint64_t{room[row]} << 32 | row; };
  constexpr int top_bits = 16;
  constexpr Row most_buckets = 128;
  constexpr Row samples = 4096;
  std::vector<std::uint8_t> bucket_of_top(1 << top_bits);
  {
    std::vector<unsigned> hits(bucket_of_top.size());
    for (Row i = 0; i < samples; ++i) {
      ++hits[key_at(i * points.count / samples) >> (64 - top_bits)];
    }
    for (Row top = 0, before = 0; top < hits.size(); before += hits[top++]) {
      bucket_of_top[top] =
          static_cast<std::uint8_t>(std::min(before * most_buckets / samples, most_buckets - 1));
    }
  }
  const auto bucket_of = [&](std::uint64_t key) { return bucket_of_top[key >> (64 - top_bits)]; };

  const Row parts =
      std::min<Row>(divide_up(points.count, 1 << 16), 4 * tbb::this_task_arena::max_concurrency());
  const auto each_key = [&](const auto& visit) {
    tbb::parallel_for(Row{0}, parts, [&](Row part) {
      for (Row row = points.count * part / parts, end = points.count * (part + 1) / parts; row < end; ++row) {
        visit(part, key_at(row));
      }
    });
  };
  std::vector<std::array<Row, most_buckets>> next(parts);
  each_key([&](Row part, std::uint64_t key) { ++next[part][bucket_of(key)]; });

  std::array<Row, most_buckets + 1> starts{};
  for (Row bucket = 0, start = 0; bucket < most_buckets; starts[++bucket] = start) {
    for (auto& of_part : next) {
      start += std::exchange(of_part[bucket], start);
    }
  }
  Buffer<std::uint64_t> keys(points.count, what);
  each_key([&](Row part, std::uint64_t key) { keys[next[part][bucket_of(key)]++] = key; });
  tbb::parallel_for(Row{0}, most_buckets, [&](Row bucket) {
    hwy::Sorter()(keys.data() + starts[bucket], starts[bucket + 1] - starts[bucket], hwy::SortAscending());
  });
  return keys;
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
