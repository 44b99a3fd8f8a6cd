#include "core/key_sort.h"

#include <hwy/contrib/sort/vqsort.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/tiles.h"

namespace nearglow {

// A sample sort: keys are scattered into buckets that a sample makes about equally full, whatever the
// distribution, and each thread then sorts whole buckets in its own cache.
Buffer<std::uint64_t> sorted_with_indices(std::span<const std::uint32_t> given) {
  const Row count = given.size();
  const auto key_at = [&](Row row) { return std::uint64_t{given[row]} << 32 | row; };
  Buffer<std::uint64_t> keys(count, "sorting points");
  if (count < 1 << 16) {
    for (Row row = 0; row < count; ++row) {
      keys[row] = key_at(row);
    }
    if (count > 1) hwy::Sorter()(keys.data(), count, hwy::SortAscending());
    return keys;
  }

  constexpr int top_bits = 16;
  constexpr Row most_buckets = 128;
  constexpr Row samples = 4096;
  std::vector<std::uint8_t> bucket_of_top(1 << top_bits);
  {
    std::vector<unsigned> hits(bucket_of_top.size());
    for (Row i = 0; i < samples; ++i) {
      ++hits[key_at(i * count / samples) >> (64 - top_bits)];
    }
    for (Row top = 0, before = 0; top < hits.size(); before += hits[top++]) {
      bucket_of_top[top] =
          static_cast<std::uint8_t>(std::min(before * most_buckets / samples, most_buckets - 1));
    }
  }
  const auto bucket_of = [&](std::uint64_t key) { return bucket_of_top[key >> (64 - top_bits)]; };

  const Row parts = std::min<Row>(divide_up(count, 1 << 16), 4 * tbb::this_task_arena::max_concurrency());
  const auto each_key = [&](const auto& visit) {
    tbb::parallel_for(Row{0}, parts, [&](Row part) {
      for (Row row = count * part / parts, end = count * (part + 1) / parts; row < end; ++row) {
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
  each_key([&](Row part, std::uint64_t key) { keys[next[part][bucket_of(key)]++] = key; });
  tbb::parallel_for(Row{0}, most_buckets, [&](Row bucket) {
    hwy::Sorter()(keys.data() + starts[bucket], starts[bucket + 1] - starts[bucket], hwy::SortAscending());
  });
  return keys;
}

}  // namespace nearglow
