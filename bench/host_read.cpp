#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <functional>

#include "bench/benchmarks.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/host_read.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

std::uint32_t sum(const std::uint32_t* words, std::size_t count) {
  const hn::ScalableTag<std::uint32_t> tag;
  const std::size_t lanes = hn::Lanes(tag);
  auto even = hn::Zero(tag);
  auto odd = even;
  std::size_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) {
    even = hn::Add(even, hn::LoadU(tag, words + i));
    odd = hn::Add(odd, hn::LoadU(tag, words + i + lanes));
  }
  std::uint32_t total = hn::GetLane(hn::SumOfLanes(tag, hn::Add(even, odd)));
  for (; i < count; ++i) {
    total += words[i];
  }
  return total;
}

}  // namespace
}  // namespace nearglow::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow::bench {

HWY_EXPORT(sum);

static std::uint32_t threaded_sum(std::span<const std::uint32_t> words) {
  // Each task starts a whole number of pages into the array, so that no load straddles a cache line.
  constexpr std::size_t part = 1 << 16;
  const auto add_parts = [&](const tbb::blocked_range<std::size_t>& parts, std::uint32_t total) {
    const std::size_t first = parts.begin() * part;
    return total +
           HWY_DYNAMIC_DISPATCH(sum)(&words[first], std::min(parts.end() * part, words.size()) - first);
  };
  return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, (words.size() + part - 1) / part), 0U,
                              add_parts, std::plus<>());
}

Contender threaded_read(const Positions& positions) {
  const std::span words(reinterpret_cast<const std::uint32_t*>(positions.axes[0]),
                        positions.count * positions.point_bytes() / 4);
  return checked("threaded read", std::accumulate(words.begin(), words.end(), 0U),
                 [words] { return threaded_sum(words); });
}

}  // namespace nearglow::bench
#endif
