#include "packed/packed_set.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "core/error.h"

namespace nearglow {
namespace {

/// Only the program that wrote an index reads it, so its parts are stored as they lie in memory.
template <class Index, class Visit>
void for_each_part(Index& index, const Visit& visit) {
  visit(index.rows);
  visit(index.dimensions);
  visit(index.type);
  visit(index.has_colors);
  const auto visit_all = [&](auto& items) {
    std::size_t count = items.size();
    visit(count);
    if constexpr (!std::is_const_v<Index>) items.resize(count);
    std::ranges::for_each(items, visit);
  };
  visit_all(index.lattices);
  visit_all(index.pages);
  visit_all(index.landmarks);
  visit_all(index.annex);
}

using TileRows = std::array<Row, tile_rows>;

std::span<const Row> rows_in(const TileView& tile, TileRows& room) {
  unpack_rows(tile, {0, tile.points()}, room.data());
  return {room.data(), tile.points()};
}

}  // namespace

Point point_in(const TileView& tile, unsigned index, const Positions& layout) {
  return with_type(layout, [&]<class Points>(const Points&) {
    return to_point(tile.point<typename Points::Number, Points::axis_count>(index));
  });
}

PackedSet::PackedSet(Index index, std::unique_ptr<PageStore> store)
    : index_(std::move(index)), store_(std::move(store)) {
  for (PageIndex page = 0; page < pages().size(); ++page) {
    bounds_.add(pages()[page].bounds);
    nodes_.push_back({pages()[page].bounds, page, page + 1});
  }
  PageIndex last = 0;
  for (int level = 0; level < lod_levels; ++level) {
    const PageIndex first = last;
    while (last < pages().size() && pages()[last].stored.level == level)
      ++last;
    add_tree(level, first, last);
  }
}

void PackedSet::add_tree(int level, PageIndex first, PageIndex last) {
  constexpr std::uint32_t fanout = 8;
  while (last - first > 1) {
    const auto first_parent = static_cast<std::uint32_t>(nodes_.size());
    for (std::uint32_t child = first; child < last; child += fanout) {
      Node parent{.first_page = nodes_[child].first_page,
                  .first_child = child,
                  .children = std::min(fanout, last - child)};
      for (const Node& node : std::span(nodes_).subspan(child, parent.children)) {
        parent.bounds.add(node.bounds);
        parent.last_page = node.last_page;
      }
      nodes_.push_back(parent);
    }
    first = first_parent;
    last = static_cast<std::uint32_t>(nodes_.size());
  }
  if (first < last) roots_.at(level) = first;
}

std::shared_ptr<PackedSet> PackedSet::from_cache(const std::string& key, const PackingLimits& limits) {
  std::string bytes;
  std::unique_ptr<CacheFile> file = CacheFile::find(limits.cache, key, bytes);
  if (!file) return nullptr;
  Index index;
  std::size_t done = 0;
  for_each_part(index,
                [&](auto& part) { done += bytes.copy(reinterpret_cast<char*>(&part), sizeof part, done); });
  return std::make_shared<PackedSet>(std::move(index),
                                     std::make_unique<PageStore>(limits.memory_pages(), std::move(file)));
}

void PackedSet::keep_in_cache() const {
  if (store_->file() == nullptr) return;
  std::string bytes;
  for_each_part(index_,
                [&](const auto& part) { bytes.append(reinterpret_cast<const char*>(&part), sizeof part); });
  store_->file()->keep(store_->end_offset(), bytes);
}

void PackedSet::for_each_tile(PageIndex page, const std::function<void(const TileView&)>& visit) const {
  const SharedPage bytes = store_->get(pages()[page].stored);
  for (unsigned tile = 0; tile < pages()[page].tiles; ++tile) {
    visit({*bytes, tile, index_.lattices.data()});
  }
}

void PackedSet::for_each_tile(const std::function<bool(PageIndex)>& wants,
                              const std::function<void(const TileView&)>& visit) const {
  tbb::parallel_for(PageIndex{0}, static_cast<PageIndex>(pages().size()), [&](PageIndex page) {
    if (wants(page)) for_each_tile(page, visit);
  });
}

void PackedSet::find_rows(std::span<const Row> rows,
                          const std::function<void(std::size_t, const TileView&, unsigned)>& found) const {
  if (rows.empty()) return;
  std::vector<std::pair<Row, std::size_t>> sorted(rows.size());
  // A Bloom filter of one hash, which rules out nearly every other row without a search.
  RowSet hashes(std::bit_ceil(64 * rows.size()));
  const auto hash_of = [&](Row row) { return (row * 0x9E3779B97F4A7C15 >> 24) & (hashes.rows() - 1); };
  std::array<bool, lod_levels> has_level{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sorted[i] = {rows[i], i};
    hashes.add(hash_of(rows[i]));
    has_level.at(level_of_row(rows[i])) = true;
  }
  std::ranges::sort(sorted);
  const auto from = [&](Row row) { return std::ranges::lower_bound(sorted, std::pair(row, std::size_t{0})); };
  const auto has_any = [&](Row least, Row most) {
    const auto next = from(least);
    return next != sorted.end() && next->first <= most;
  };

  const auto wants = [&](PageIndex page) {
    const PageInfo& info = pages()[page];
    return has_level.at(info.stored.level) && has_any(info.least_row, info.most_row);
  };
  for_each_tile(wants, [&](const TileView& tile) {
    if (!has_any(tile.header().bases[row_field], tile.header().most_row())) return;
    TileRows room;
    const std::span<const Row> held = rows_in(tile, room);
    for (unsigned index = 0; index < held.size(); ++index) {
      if (!hashes.contains(hash_of(held[index]))) continue;
      for (auto next = from(held[index]); next != sorted.end() && next->first == held[index]; ++next) {
        found(next->second, tile, index);
      }
    }
  });
}

std::vector<Point> PackedSet::positions_of(std::span<const Row> rows) const {
  std::vector<Point> positions(rows.size(), Point(std::nan("")));
  try {
    constexpr std::size_t few_rows = 16;
    if (read_row_ && rows.size() <= few_rows) {
      std::ranges::transform(rows, positions.begin(), std::cref(read_row_));
      return positions;
    }
  } catch (const Error&) {
    std::ranges::fill(positions, Point(std::nan("")));
  }
  find_rows(rows, [&](std::size_t i, const TileView& tile, unsigned index) {
    positions[i] = point_in(tile, index, layout());
  });
  return positions;
}

std::vector<PackedColor> PackedSet::colors_of(std::span<const Row> rows) const {
  std::vector<PackedColor> colors(rows.size());
  find_rows(rows,
            [&](std::size_t i, const TileView& tile, unsigned index) { colors[i] = tile.color(index); });
  return colors;
}

Bounds PackedSet::bounds_of(const RowSet& rows) const {
  Bounds bounds;
  std::mutex merging;
  const auto wants = [&](PageIndex page) {
    const Row end = std::min(pages()[page].most_row + 1, rows.rows());
    return rows.next(pages()[page].least_row, end) < end;
  };
  for_each_tile(wants, [&](const TileView& tile) {
    TileRows room;
    const std::span<const Row> held = rows_in(tile, room);
    Bounds some{tile.header().min, tile.header().max, tile.points()};
    if (!std::ranges::all_of(held, [&](Row row) { return rows.contains(row); })) {
      some = {};
      for (unsigned index = 0; index < held.size(); ++index) {
        if (rows.contains(held[index])) some.add(point_in(tile, index, layout()));
      }
    }
    if (some.points == 0) return;
    const std::scoped_lock lock(merging);
    bounds.add(some);
  });
  return bounds;
}

PointArray PackedSet::unpacked() const {
  PointArray all(index_.rows, index_.dimensions, index_.type);
  with_type(layout(), [&]<class Points>(const Points&) {
    using Value = typename Points::Value;
    if (bounds_.points < index_.rows) std::fill_n(all.values<Points>(), index_.rows, Value(NAN));
    const auto scatter = [&](const TileView& tile) {
      std::array<Value, tile_rows> points;
      unpack_positions(tile, {0, tile.points()}, index_.dimensions, index_.type, points.data());
      TileRows room;
      const Value* next = points.data();
      for (const Row row : rows_in(tile, room)) {
        all.values<Points>()[row] = *next++;
      }
    };
    for_each_tile([](PageIndex) { return true; }, scatter);
  });
  return all;
}

RowSet PackedSet::placed_rows() const {
  RowSet placed(index_.rows);
  const auto add_rows = [&](const TileView& tile) {
    TileRows room;
    for (const Row row : rows_in(tile, room)) {
      placed.add_atomically(row);
    }
  };
  for_each_tile([](PageIndex) { return true; }, add_rows);
  return placed;
}

}  // namespace nearglow
