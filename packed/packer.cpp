#include "packed/packer.h"

#include <hwy/cache_control.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>

#include "core/curve_sort.h"
#include "core/extent.h"
#include "core/neighbours.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// A point, its key, and the key with its index.
constexpr std::size_t sorting_bytes_per_point = sizeof(LoosePoint) + 12;
constexpr std::size_t usual_bytes_per_point = 12;

/// How many levels of the partition a level of detail leaves out, since it has a sixteenth of the points.
constexpr int coarseness(int level) {
  return 4 * (lod_levels - 1 - level);
}

/// Each bucket has an open page, and those may take a third of the memory.
int depth_for(Row rows, const PackingLimits& limits) {
  constexpr Row most_buckets = 1 << 16;
  const Row wanted = std::bit_ceil(divide_up(rows, limits.bucket_rows));
  return std::countr_zero(std::min({wanted, std::bit_floor(limits.memory_pages() / 3), most_buckets}));
}

/// Sorting may take another third.
std::size_t sorted_rows_for(Row bucket_rows, const PackingLimits& limits) {
  const std::size_t room =
      limits.memory_bytes / 3 / sorting_bytes_per_point / tbb::this_task_arena::max_concurrency();
  constexpr std::size_t least = Page::most_tiles * tile_rows + tile_rows;
  constexpr std::size_t most = 1 << 26;
  return std::clamp<std::size_t>(std::min(4 * bucket_rows, room), least, most);
}

std::vector<std::pair<Row, Point>> landmarks_for(Row rows) {
  std::vector<Row> wanted = extent_rows(rows);
  std::ranges::copy(reach_rows(rows), std::back_inserter(wanted));
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  std::vector<std::pair<Row, Point>> landmarks(wanted.size());
  std::ranges::transform(wanted, landmarks.begin(),
                         [](Row row) { return std::pair(row, Point(std::nan(""))); });
  return landmarks;
}

}  // namespace

Packer::Packer(Plan plan)
    : plan_(std::move(plan)),
      partition_(std::move(plan_.sample), plan_.dimensions, depth_for(plan_.rows, plan_.limits)),
      sorted_rows_(sorted_rows_for(plan_.rows >> partition_.depth(), plan_.limits)),
      landmarks_(landmarks_for(plan_.rows)) {
  constexpr Row most_rows = Row{1} << LoosePoint::row_bits;
  if (plan_.rows > most_rows) throw Error("it has more than " + counted(most_rows, "row"));
  for (int level = 0; level < lod_levels; ++level) {
    first_buckets_.at(level + 1) =
        first_buckets_.at(level) + (1U << std::max(partition_.depth() - coarseness(level), 0));
  }
  const std::size_t busy_pages = first_buckets_.back() + sorted_rows_ * sorting_bytes_per_point *
                                                             tbb::this_task_arena::max_concurrency() /
                                                             Page::size_bytes;
  const std::size_t pages = plan_.limits.memory_pages();
  store_ = std::make_unique<PageStore>(pages - std::min(busy_pages, pages * 3 / 4), [this] {
    return std::make_unique<CacheFile>(plan_.limits.cache, plan_.cache_key,
                                       plan_.rows * usual_bytes_per_point);
  });
  for (int level = 0; level < lod_levels; ++level) {
    while (buckets_.size() < first_buckets_.at(level + 1))
      buckets_.emplace_back(*store_, level);
  }
}

void Packer::take_note(Row first, std::span<const double> coordinates) {
  const Positions positions = Positions::interleaved(
      coordinates.data(), coordinates.size() / plan_.dimensions, plan_.dimensions, NumberType::float64);
  for (Row i = 0; i < positions.count && are_all_float32_; ++i) {
    const auto is_float32 = [](double number) { return to_float(number) == number; };
    if (!std::ranges::all_of(coordinates.subspan(i * plan_.dimensions, plan_.dimensions), is_float32) &&
        is_finite(point_at(positions, i)))
      are_all_float32_ = false;
  }
  for (auto next = std::ranges::lower_bound(landmarks_, first, {}, &std::pair<Row, Point>::first);
       next != landmarks_.end() && next->first < first + positions.count; ++next) {
    if (const Point position = point_at(positions, next->first - first); is_finite(position))
      next->second = position;
  }
}

/// A counting sort by bucket. Rows with no position go to one more, which is dropped.
template <int Dimensions>
Row Packer::distribute(Row first, std::span<const double> coordinates, std::span<const PackedColor> colors) {
  const std::size_t count = coordinates.size() / Dimensions;
  const auto position_of = [next = coordinates.data()](std::size_t i) {
    return Point(next[i * Dimensions], next[i * Dimensions + 1],
                 Dimensions == 3 ? next[i * Dimensions + 2] : 0);
  };
  Buffer<std::uint32_t> buckets(count, "a batch of points");
  partition_.find_leaves(coordinates, buckets.data());
  const auto dropped = static_cast<std::uint32_t>(buckets_.size());
  std::vector<std::uint32_t> ends(dropped + 1);
  for (std::size_t i = 0; i < count; ++i) {
    const int level = level_of_row(first + i);
    buckets[i] =
        is_finite(position_of(i)) ? first_buckets_[level] + (buckets[i] >> coarseness(level)) : dropped;
    ++ends[buckets[i]];
  }
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  Buffer<LoosePoint> sorted(count, "a batch of points");
  for (std::size_t i = 0; i < count; ++i) {
    sorted[ends[buckets[i]]++] = LoosePoint::of(position_of(i), first + i, colors.empty() ? 0 : colors[i]);
  }
  for (std::uint32_t bucket = 0, start = 0; bucket < dropped; start = ends[bucket++]) {
    if (ends[bucket] > start) add_to(buckets_[bucket], sorted.span().subspan(start, ends[bucket] - start));
  }
  return ends[dropped - 1];
}

Row Packer::add(Row first, std::span<const double> coordinates, std::span<const PackedColor> colors) {
  take_note(first, coordinates);
  return plan_.dimensions == 2 ? distribute<2>(first, coordinates, colors)
                               : distribute<3>(first, coordinates, colors);
}

void Packer::add_to(Bucket& bucket, std::span<const LoosePoint> points) const {
  // Tiles are packed outside the lock.
  const auto add_tile = [&](std::span<const LoosePoint> some) {
    LooseTile tile;
    pack_tile(some, plan_.dimensions, NumberType::float64, plan_.lattices, tile);
    const std::scoped_lock lock(bucket.mutex);
    bucket.pages.add(tile);
  };
  for (; points.size() >= tile_rows; points = points.subspan(tile_rows)) {
    add_tile(points.first(tile_rows));
  }
  std::vector<LoosePoint> full;
  {
    const std::scoped_lock lock(bucket.mutex);
    std::vector<LoosePoint>& waiting = bucket.waiting;
    const auto rest =
        points.begin() + std::min<std::ptrdiff_t>(std::ssize(points), tile_rows - std::ssize(waiting));
    waiting.reserve(tile_rows);
    waiting.insert(waiting.end(), points.begin(), rest);
    if (waiting.size() == tile_rows) full = std::exchange(waiting, {rest, points.end()});
  }
  if (!full.empty()) add_tile(full);
}

void Packer::write_sorted(std::span<const LoosePoint> points, PageWriter& pages,
                          const ProgressRange& progress) const {
  if (points.empty()) return;
  Positions positions =
      Positions::interleaved(points.data(), points.size(), plan_.dimensions, NumberType::float64);
  positions.stride_bytes = sizeof(LoosePoint);
  PointArray weighted;
  if (partition_.weights() != Point(1.0)) {
    weighted = PointArray::copy_of(positions);
    const std::span<double> coordinates = weighted.coordinates<double>();
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      coordinates[i] *= partition_.weights()[static_cast<int>(i % plan_.dimensions)];
    }
    positions = weighted.positions();
  }
  const CurveOrder order = sort_along_curve(positions, nullptr, progress);

  std::array<LoosePoint, tile_rows> some;
  LooseTile tile;
  for (unsigned first = 0; first < order.placed; first += tile_rows) {
    const unsigned count = std::min(tile_rows, order.placed - first);
    for (unsigned i = 0; i < count; ++i) {
      hwy::Prefetch(&points[order.row_at(std::min(first + tile_rows + i, order.placed - 1))]);
      some[i] = points[order.row_at(lod_order(first + i, order.placed))];
    }
    pack_tile({some.data(), count}, plan_.dimensions, type(), plan_.lattices, tile);
    pages.add(tile);
  }
}

std::vector<PageInfo> Packer::sort_buckets(std::size_t first, std::size_t last, Buffer<LoosePoint>& room,
                                           const ProgressRange& progress) {
  PageWriter sorted(*store_, buckets_[first].level, plan_.limits.page_tiles);
  for (std::size_t number = first; number < last; ++number) {
    Bucket& bucket = buckets_[number];
    std::size_t count = std::ranges::copy(std::exchange(bucket.waiting, {}), room.data()).out - room.data();
    for (const PageInfo& info : bucket.pages.finish()) {
      if (count + info.bounds.points > room.size())
        write_sorted(room.span().first(std::exchange(count, 0)), sorted, progress);
      const SharedPage page = store_->take(info.stored);
      for (unsigned tile = 0; tile < info.tiles; count += page->header(tile++).points) {
        unpack_tile({*page, tile, plan_.lattices.all.data()}, plan_.dimensions, &room[count]);
      }
    }
    write_sorted(room.span().first(count), sorted, progress);
  }
  return sorted.finish();
}

std::shared_ptr<PackedSet> Packer::finish(bool has_colors, std::string annex, const ProgressRange& progress) {
  // The last page of each group is part empty, so a group should fill dozens.
  constexpr std::size_t group_buckets = 4;
  std::vector<std::size_t> starts;
  for (int level = 0; level < lod_levels; ++level) {
    for (std::size_t start = first_buckets_.at(level); start < first_buckets_.at(level + 1);
         start += group_buckets) {
      starts.push_back(start);
    }
  }
  starts.push_back(buckets_.size());

  std::vector<std::vector<PageInfo>> groups(starts.size() - 1);
  {
    tbb::enumerable_thread_specific<Buffer<LoosePoint>> rooms(sorted_rows_, "sorting points");
    in_parallel(groups.size(), 1, progress.part(0, 0.95), [&](std::size_t group, std::size_t /*end*/) {
      // While it waits within the sort, a thread must not start another group in the same room.
      tbb::this_task_arena::isolate(
          [&] { groups[group] = sort_buckets(starts[group], starts[group + 1], rooms.local(), progress); });
    });
  }

  PackedSet::Index index{
      plan_.rows, plan_.dimensions,      type(),          has_colors, std::move(plan_.lattices.all),
      {},         std::move(landmarks_), std::move(annex)};
  for (const std::vector<PageInfo>& group : groups) {
    index.pages.insert(index.pages.end(), group.begin(), group.end());
  }
  if (store_->file() != nullptr) {
    in_parallel(index.pages.size(), 1, progress.part(0.95, 1),
                [&](std::size_t page, std::size_t /*end*/) { store_->save(index.pages[page].stored); });
  }
  store_->seal(plan_.limits.memory_pages());
  auto set = std::make_shared<PackedSet>(std::move(index), std::move(store_));
  set->keep_in_cache();
  return set;
}

}  // namespace nearglow
