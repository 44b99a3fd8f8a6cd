#pragma once

#include <unordered_map>

#include "core/point_set.h"
#include "core/stopwatch.h"
#include "packed/packed_set.h"
#include "packed/tile_summary.h"

namespace nearglow {

/// A PackedSet on an engine. This class decides which pages a pass needs and when they are paged in, and an
/// engine's subclass draws and searches the pages that it is given. Styles are applied as points are read, so
/// restyling changes no page.
class PagedPoints : public PointSet {
 public:
  PointSetInfo info() const final;
  PassResult pass(const Pass& pass) final;
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) final;
  PointArray gather(const RowsToGather& rows) final;
  RowSet select(const Region& region) final;
  void set_style(const Style& style) final;
  void build_index(const Bounds& /*robust_bounds*/, double /*seconds*/) final {}
  bool without_waiting(const std::function<void()>& work) final;

  /// What the search of one page has found.
  struct PageHit {
    Candidate candidate;
    Point position{0.0};
    bool has_pickable = true;  ///< False if the style lets none of the page's points be picked.
  };

 protected:
  using Pages = std::span<const PageIndex>;

  explicit PagedPoints(std::shared_ptr<const PackedSet> set);

  const PackedSet& set() const { return *set_; }
  const Style& style() const { return style_; }

  /// How many pages the engine can hold, and how many are worth giving it at once if it may lack some.
  virtual std::size_t capacity() const = 0;
  virtual std::size_t batch_pages() const = 0;
  virtual bool holds(PageIndex page) const = 0;
  virtual bool holds_all() const = 0;
  /// Makes the engine hold a batch, in place of the pages that it has used least recently.
  virtual void page_in(Pages pages) = 0;

  /// Called before the style changes. If it throws, the old style must still hold.
  virtual void restyle(const Style& style) = 0;

  /// The steps of a drawing of splats or sums. `slice` is the part of each tile to add, of pages that are
  /// held.
  virtual void clear_picture(const Drawing& drawing) = 0;
  virtual void add_to_picture(Pages pages, LodSlice slice, const Drawing& drawing) = 0;
  virtual void resolve_picture(const Drawing& drawing) = 0;
  /// Copies host memory to a canvas.
  virtual void write_canvas(const Canvas& canvas, std::span<const std::byte> bytes) = 0;

  /// Writes the best point of each page, which is held, unless its key is above `limit`.
  virtual void search(Pages pages, const Metric& metric, Key limit, PageHit* hits) = 0;

  /// Writes the styled colours of a slice of a tile, whose positions are given.
  void style_tile(const TileView& tile, LodSlice slice, const Positions& positions,
                  PackedColor* colors) const;

  /// Calls `offer` with each point of a page that the style admits and that is no worse than `limit`, which
  /// it may lower. False if the page has nothing to pick.
  bool scan_page(PageIndex page, const Metric& metric, const Candidate& limit,
                 const std::function<void(Candidate, const Point&)>& offer);

  /// Summarises a tile when it is first wanted. Two threads must not ask for the same page at once.
  TileSummary summary_of(PageIndex page, unsigned tile, const TileView& view);

 private:
  /// Ends the work of without_waiting().
  struct MustWait {};
  class Frontier;

  LodSlice draw(const Drawing& drawing);
  void draw_sprites(const Drawing& drawing);
  std::vector<PageIndex> pages_in_view(int level, const Projection& projection) const;
  /// Moves the pages that the engine lacks to the front, and returns them.
  std::span<PageIndex> lacking(std::span<PageIndex> pages) const;
  /// Pages in a batch from their end, moves it to the very end and returns it. Unless it `may_wait`, it
  /// leaves out pages that are on disk, and has those read ahead.
  Pages page_in_some(std::span<PageIndex> pages, bool may_wait);
  /// False if it has to stop before the backlog is drawn.
  bool draw_backlog(LodSlice lod, const Drawing& drawing);

  Candidate find_best(const Metric& metric);
  /// Has the disk read a search's next pages, and throws MustWait. It returns if waiting so is hopeless.
  void wait_for(Frontier& frontier, Key limit);
  bool is_in_memory(PageIndex page) const { return set_->store().is_in_memory(set_->pages()[page].stored); }
  /// The last is the most urgent.
  void prefetch(Pages pages, PageStore::Urgency urgency) const;
  bool is_late() const;

  void remember(Row row, const Point& position) { recent_positions_.insert_or_assign(row, position); }
  std::optional<Point> recall(Row row);

  std::shared_ptr<const PackedSet> set_;
  Style style_;
  std::uint64_t revision_ = 0;

  std::vector<std::vector<std::optional<TileSummary>>> summaries_;  ///< By page and tile.
  std::vector<std::uint8_t> has_pickable_;                          ///< By page, as far as is known.

  std::optional<Stopwatch> hurry_;  ///< Since without_waiting() began.
  std::uint64_t searches_ = 0;
  std::size_t waits_ = 0;  ///< For different pages, since work with a search last ended.
  std::optional<PageIndex> awaited_;

  /// The pages that a drawing has still to add, before it reaches `backlog_end_`. The next is the last.
  std::vector<PageIndex> backlog_;
  unsigned backlog_end_ = 0;

  /// A row's position takes a search of many pages, so those that were found lately are kept.
  std::unordered_map<Row, Point> recent_positions_;
  std::unordered_map<Row, Point> older_positions_;
};

}  // namespace nearglow
