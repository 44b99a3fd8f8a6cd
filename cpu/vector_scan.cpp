#include "cpu/passes.h"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/vector_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// Only after foreach_target.h.
#include <hwy/cache_control.h>

HWY_BEFORE_NAMESPACE();
namespace nearglow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A multiple of twice any SIMD width, and small enough that rescanning the winning block is cheap.
constexpr Row block_rows = 256;

/// Distance::operator() for a vector of points: the same operations in the same order, and so the same bits.
template <int Dimensions, class Real>
HWY_INLINE auto squared_distances(const Real* coordinates, const Offset<Real>& offset) {
  const hn::ScalableTag<Real> tag;
  using Vector = hn::Vec<decltype(tag)>;
  const auto square = [&](Vector along, int axis) HWY_ATTR {
    const Vector from_high = hn::Sub(along, hn::Set(tag, offset.high[axis]));
    const Vector step =
        hn::Mul(hn::Sub(from_high, hn::Set(tag, offset.low[axis])), hn::Set(tag, offset.scale[axis]));
    return hn::Mul(step, step);
  };
  Vector x;
  Vector y;
  if constexpr (Dimensions == 2) {
    hn::LoadInterleaved2(tag, coordinates, x, y);
    return hn::Add(square(x, 0), square(y, 1));
  } else {
    Vector z;
    hn::LoadInterleaved3(tag, coordinates, x, y, z);
    return hn::Add(hn::Add(square(x, 0), square(y, 1)), square(z, 2));
  }
}

/// The smallest key in one block. Keys rise with distance, so only the smallest distance needs its key.
template <int Dimensions, class Real>
HWY_INLINE Key smallest_key(const Vec<Real, Dimensions>* points, const Distance<Real>& distance) {
  const auto* coordinates = reinterpret_cast<const Real*>(points);
  const Offset<Real>& offset = distance.offset;
  const hn::ScalableTag<Real> tag;
  const std::size_t lanes = hn::Lanes(tag);
  // Two running minima, to shorten the dependency chain.
  auto even = hn::Set(tag, std::numeric_limits<Real>::infinity());
  auto odd = even;
  for (Row row = 0; row < block_rows; row += 2 * lanes) {
    // The hardware prefetcher stops at page boundaries.
    for (std::size_t byte = 0; byte < 2 * lanes * sizeof(*points); byte += 64) {
      const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(points + row) + 2048 + byte;
      hwy::Prefetch(reinterpret_cast<const char*>(ahead));  // NOLINT(performance-no-int-to-ptr)
    }
    const auto first = squared_distances<Dimensions>(coordinates + row * Dimensions, offset);
    const auto second = squared_distances<Dimensions>(coordinates + (row + lanes) * Dimensions, offset);
    // Not Min, whose result for NaN differs between instruction sets.
    even = hn::IfThenElse(hn::Lt(first, even), first, even);
    odd = hn::IfThenElse(hn::Lt(second, odd), second, odd);
  }
  return key_of(hn::GetLane(hn::MinOfLanes(tag, hn::Min(even, odd))));
}

/// Writes the keys and returns the smallest. The compiler vectorises the two loops only if they are separate.
template <class Value, class KeyOf>
HWY_INLINE Key plain_keys(const Value* points, Row count, const KeyOf& key_of_point, Key* HWY_RESTRICT keys) {
  for (Row row = 0; row < count; ++row) {
    keys[row] = key_of_point(points[row]);
  }
  Key least = no_key;
  for (Row row = 0; row < count; ++row) {
    least = keys[row] < least ? keys[row] : least;
  }
  return least;
}

struct UsualScreenMetric {
  const ScreenMetric& screen_metric;

  template <class Value>
  HWY_INLINE Key operator()(Value point) const {
    return screen_metric(screen_metric.projection.project_fast(point));
  }
};

template <class Value, class KeyOf>
HWY_INLINE Key keys_of(const Value* points, Row count, const KeyOf& key_of_point, Key* keys) {
  if constexpr (std::is_same_v<KeyOf, ScreenMetric>) {
    const ScreenMetric& screen_metric = key_of_point;
    if (screen_metric.projection.has_fast_path<typename Value::value_type>())
      return plain_keys(points, count, UsualScreenMetric{screen_metric}, keys);
  }
  return plain_keys(points, count, key_of_point, keys);
}

/// The fallback for any other metric.
template <class Value, class KeyOf>
HWY_INLINE Key smallest_key(const Value* points, const KeyOf& key_of_point) {
  std::array<Key, block_rows> keys;
  return keys_of(points, block_rows, key_of_point, keys.data());
}

/// Finds the first block with the smallest key, then rescans it for the row, so SIMD lanes carry no indices.
template <class Points, class KeyOf>
Candidate scan_blocks(const Points& points, const KeyOf key_of_point) {
  const auto* values = reinterpret_cast<const typename Points::Value*>(points.axes[0]);
  const Row tail = points.count - points.count % block_rows;
  Candidate best;
  for (Row first = 0; first < tail; first += block_rows) {
    const Key key = smallest_key(values + first, key_of_point);
    if (key < best.key) best = {key, first};
  }
  if (best) best.row += plain_scan(points.slice(best.row, block_rows), key_of_point).row;

  const Candidate last = plain_scan(points.slice(tail, points.count - tail), key_of_point);
  return last.key < best.key ? Candidate{last.key, tail + last.row} : best;
}

Candidate scan(const Positions& positions, const Metric& metric) {
  return with_types(positions, metric, [](const auto& points, const auto& key_of_point) {
    return points.is_interleaved() ? scan_blocks(points, key_of_point) : plain_scan(points, key_of_point);
  });
}

Key write(const Positions& positions, const Metric& metric, Key* keys) {
  const auto write_typed = [keys]<class Points>(const Points& points, const auto key_of_point) {
    return keys_of(reinterpret_cast<const typename Points::Value*>(points.axes[0]), points.count,
                   key_of_point, keys);
  };
  return with_types<Key>(positions, metric, write_typed);
}

std::string target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace
}  // namespace nearglow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearglow {

HWY_EXPORT(scan);
HWY_EXPORT(write);
HWY_EXPORT(target_name);

Candidate vector_scan(const Positions& positions, const Metric& metric) {
  return HWY_DYNAMIC_DISPATCH(scan)(positions, metric);
}

Key write_keys(const Positions& positions, const Metric& metric, Key* keys) {
  return HWY_DYNAMIC_DISPATCH(write)(positions, metric, keys);
}

std::string instruction_set_name() {
  // Highway calls AVX-512 "AVX3".
  const std::string name = HWY_DYNAMIC_DISPATCH(target_name)();
  return name.starts_with("AVX3") ? "AVX-512" : name;
}

}  // namespace nearglow
#endif
