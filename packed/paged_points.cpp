#include "packed/paged_points.h"

#include <algorithm>
#include <numeric>

namespace nearglow {

PagedPoints::PagedPoints(std::shared_ptr<const PackedSet> set)
    : set_(std::move(set)),
      style_{.has_own_colors = set_->index().has_colors},
      summaries_(set_->pages().size()),
      has_pickable_(set_->pages().size(), 1) {}

PointSetInfo PagedPoints::info() const {
  const PackedSet::Index& index = set_->index();
  return {index.rows,
          index.dimensions,
          index.type,
          style_.mode(index.dimensions),
          1,
          revision_,
          style_.stacking(index.dimensions)};
}

PassResult PagedPoints::pass(const Pass& pass) {
  PassResult result;
  if (pass.draw) {
    Drawing drawing = *pass.draw;
    drawing.stacking = info().stacking;
    if (style_.is_plain()) style_.height_colors = drawing.height_colors;
    result.drawn = drawing.lod;
    drawing.form == Form::sprites ? draw_sprites(drawing) : void(result.drawn = draw(drawing));
  }
  if (pass.pick) result.best = find_best(*pass.pick);
  return result;
}

void PagedPoints::set_style(const Style& style) {
  Style next = style;
  next.has_own_colors = set_->index().has_colors;
  restyle(next);
  style_ = next;
  std::ranges::for_each(summaries_, [](auto& of_page) { of_page.clear(); });
  std::ranges::fill(has_pickable_, 1);
  ++revision_;
}

void PagedPoints::style_tile(const TileView& tile, LodSlice slice, const Positions& positions,
                             PackedColor* colors) const {
  if (style_.has_own_colors && style_.codes.empty()) unpack_colors(tile, slice, colors);
  if (style_.has_own_colors && !style_.reads_rows()) return;
  std::array<Row, tile_rows> rows;
  unpack_rows(tile, slice, rows.data());
  with_type(positions, [&, style = style_](const auto& points) {
    for (Row i = 0; i < points.count; ++i) {
      colors[i] = style(rows[i], points[i], colors + i);
    }
  });
}

TileSummary PagedPoints::summary_of(PageIndex page, unsigned tile, const TileView& view) {
  if (!style_.reads_rows()) return TileSummary::of(view.header());
  summaries_[page].resize(set_->pages()[page].tiles);
  std::optional<TileSummary>& summary = summaries_[page][tile];
  if (summary) return *summary;
  // Only 2D sums use the colours, and those do not depend on positions.
  const Point anywhere(0.0);
  const auto* address = reinterpret_cast<const std::byte*>(&anywhere);
  const Positions positions{
      {address, address, address}, 0, view.points(), set_->index().dimensions, NumberType::float64};
  std::array<PackedColor, tile_rows> colors;
  style_tile(view, {0, view.points()}, positions, colors.data());
  summary.emplace();
  for (const PackedColor color : std::span(colors).first(view.points())) {
    summary->add(color);
  }
  return *summary;
}

std::optional<Point> PagedPoints::recall(Row row) {
  if (const auto found = recent_positions_.find(row); found != recent_positions_.end()) return found->second;
  if (const auto found = older_positions_.find(row); found != older_positions_.end()) {
    remember(row, found->second);
    return found->second;
  }
  const auto& landmarks = set_->index().landmarks;
  const auto found = std::ranges::lower_bound(landmarks, row, {}, &std::pair<Row, Point>::first);
  return found != landmarks.end() && found->first == row ? std::optional(found->second) : std::nullopt;
}

PointArray PagedPoints::gather(const RowsToGather& rows) {
  std::vector<Row> wanted;
  if (const auto* range = std::get_if<RowRange>(&rows)) {
    wanted.resize(range->count);
    std::iota(wanted.begin(), wanted.end(), range->first);
  } else {
    std::ranges::copy(std::get<std::span<const Row>>(rows), std::back_inserter(wanted));
  }
  std::vector<Row> unknown;
  std::ranges::copy_if(wanted, std::back_inserter(unknown), [&](Row row) { return !recall(row); });
  const std::vector<Point> found = set_->positions_of(unknown);
  for (std::size_t i = 0; i < unknown.size(); ++i) {
    remember(unknown[i], found[i]);
  }

  PointArray gathered(wanted.size(), set_->index().dimensions, set_->index().type);
  with_type(gathered.positions(), [&]<class Points>(const Points&) {
    std::ranges::transform(wanted, gathered.values<Points>(),
                           [&](Row row) { return typename Points::Value(recall(row).value()); });
  });
  constexpr std::size_t most_recent = 1 << 16;
  if (recent_positions_.size() > most_recent) older_positions_ = std::exchange(recent_positions_, {});
  return gathered;
}

RowSet PagedPoints::select(const Region& region) {
  RowSet taken(set_->index().rows);
  const auto mark = [&](const auto& shape) {
    with_type(set_->layout(), [&]<class Points>(const Points& layout) {
      const auto wants = [&](PageIndex page) { return shape.may_take(set_->nodes()[page].box<Points>()); };
      set_->for_each_tile(wants, [&](const TileView& tile) {
        if (!shape.may_take(tile.header().box<typename Points::Number, Points::axis_count>())) return;
        std::array<typename Points::Value, tile_rows> points;
        unpack_positions(tile, {0, tile.points()}, layout.dimensions, layout.type, points.data());
        std::array<Row, tile_rows> rows;
        unpack_rows(tile, {0, tile.points()}, rows.data());
        for (unsigned i = 0; i < tile.points(); ++i) {
          if (shape.takes(points[i])) taken.add_atomically(rows[i]);
        }
      });
    });
  };
  std::visit(mark, region);
  return taken;
}

bool PagedPoints::without_waiting(const std::function<void()>& work) {
  hurry_.emplace();
  const std::uint64_t searches_before = searches_;
  try {
    work();
    if (searches_ != searches_before) {
      waits_ = 0;
      awaited_.reset();
    }
  } catch (const MustWait&) {
    hurry_.reset();
    return false;
  } catch (...) {
    hurry_.reset();
    throw;
  }
  hurry_.reset();
  return true;
}

bool PagedPoints::is_late() const {
  constexpr double most_seconds = 0.008;
  return hurry_ && hurry_->seconds() > most_seconds;
}

void PagedPoints::prefetch(Pages pages, PageStore::Urgency urgency) const {
  if (set_->store().file() == nullptr) return;
  std::vector<StoredPage> stored;
  // Any more could displace each other before they are used.
  for (const PageIndex page : pages.last(std::min(pages.size(), set_->store().capacity() / 4))) {
    if (urgency == PageStore::Urgency::search || !holds(page)) stored.push_back(set_->pages()[page].stored);
  }
  std::ranges::reverse(stored);
  set_->store().prefetch(stored, urgency);
}

}  // namespace nearglow
