// How PagedPoints draws: level by level, and in a hurry only as far as the pages are at hand.

#include <algorithm>

#include "packed/paged_points.h"

namespace nearglow {

std::vector<PageIndex> PagedPoints::pages_in_view(int level, const Projection& projection) const {
  std::vector<PageIndex> pages;
  std::vector<std::uint32_t> nodes;
  if (const std::optional<std::uint32_t> root = set_->root(level)) nodes.push_back(*root);
  with_type(set_->layout(), [&]<class Points>(const Points&) {
    while (!nodes.empty()) {
      const PackedSet::Node& node = set_->nodes()[nodes.back()];
      nodes.pop_back();
      const ScreenBox spots = projection(node.box<Points>());
      if (!projection.may_be_in_view(spots)) continue;
      const bool takes_all = node.children == 0 || projection.is_all_in_view(spots);
      for (PageIndex page = node.first_page; takes_all && page < node.last_page; ++page) {
        pages.push_back(page);
      }
      for (std::uint32_t child = node.children; !takes_all && child-- > 0;) {
        nodes.push_back(node.first_child + child);
      }
    }
  });
  return pages;
}

std::span<PageIndex> PagedPoints::lacking(std::span<PageIndex> pages) const {
  if (holds_all()) return {};
  return {pages.begin(),
          std::stable_partition(pages.begin(), pages.end(), [&](PageIndex page) { return !holds(page); })};
}

PagedPoints::Pages PagedPoints::page_in_some(std::span<PageIndex> pages, bool may_wait) {
  const std::span<PageIndex> next = pages.last(std::min(pages.size(), batch_pages()));
  std::span<PageIndex> batch = next;
  if (!may_wait) {
    const auto is_on_disk = [&](PageIndex page) { return !holds(page) && !is_in_memory(page); };
    batch = {std::stable_partition(next.begin(), next.end(), is_on_disk), next.end()};
    if (batch.size() < next.size() || pages.size() > next.size())
      prefetch(pages.first(pages.size() - batch.size()), PageStore::Urgency::picture);
  }
  page_in(batch);
  return batch;
}

bool PagedPoints::draw_backlog(LodSlice lod, const Drawing& drawing) {
  // The coarsest level is small, and there is no picture without it.
  const bool may_wait = !hurry_ || lod.first == 0;
  for (bool is_first = true; !backlog_.empty(); is_first = false) {
    if (!may_wait && !is_first && is_late()) return false;
    const Pages batch = page_in_some(backlog_, may_wait);
    if (!batch.empty()) add_to_picture(batch, within_level(lod), drawing);
    // The time that is left is better spent in waiting than in showing the same picture again.
    if (batch.empty()) std::this_thread::sleep_for(std::chrono::microseconds(200));
    backlog_.resize(backlog_.size() - batch.size());
  }
  return true;
}

LodSlice PagedPoints::draw(const Drawing& drawing) {
  if (drawing.lod.first == 0) {
    backlog_.clear();
    clear_picture(drawing);
  }
  unsigned reached = drawing.lod.first;
  while (reached < drawing.lod.last) {
    if (backlog_.empty()) {
      const int level = level_at(reached);
      const unsigned level_end = level_starts.at(level + 1);
      backlog_end_ = std::min(drawing.lod.last, level_end);
      std::vector<PageIndex> pages = pages_in_view(level, drawing.projection);
      const std::span<PageIndex> missing = lacking(pages);
      if (missing.empty()) {
        add_to_picture(pages, within_level({reached, backlog_end_}), drawing);
      } else if (hurry_ && reached > drawing.lod.first) {
        // Part of a level would make an uneven picture. If the view moves on, it will want much the same.
        if (pages.size() <= capacity() / 2) page_in_some(missing, /*may_wait=*/false);
        break;
      } else {
        if (hurry_) backlog_end_ = level_end;  // So that no page is paged in twice.
        backlog_ = std::move(pages);
      }
    }
    if (!draw_backlog({reached, backlog_end_}, drawing)) break;
    reached = backlog_end_;
  }
  if (reached > drawing.lod.first) resolve_picture(drawing);
  return {drawing.lod.first, reached};
}

void PagedPoints::draw_sprites(const Drawing& drawing) {
  Buffer<Sprite> sprites(set_->index().rows, "the sprites");
  std::ranges::fill(sprites.span(), Sprite{far_off_px, far_off_px, 0, 0});
  with_type(set_->layout(), [&]<class Points>(const Points& layout) {
    const auto project = [&](const TileView& tile) {
      const LodSlice all{0, tile.points()};
      std::array<typename Points::Value, tile_rows> points;
      unpack_positions(tile, all, layout.dimensions, layout.type, points.data());
      std::array<PackedColor, tile_rows> colors;
      style_tile(tile, all, Positions::interleaved(points.data(), all.last, layout.dimensions, layout.type),
                 colors.data());
      for (unsigned i = 0; i < all.last; ++i) {
        sprites[tile.row(i)] = drawing.sprite(points[i], colors[i]);
      }
    };
    set_->for_each_tile([](PageIndex) { return true; }, project);
  });
  write_canvas(drawing.canvas, std::as_bytes(sprites.span()));
}

}  // namespace nearglow
