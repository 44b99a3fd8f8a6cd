// How a workspace keeps up with a caller's points.

#include <utility>

#include "app/workspace/workspace.h"
#include "dataset/array_source.h"
#include "dataset/column_names.h"
#include "dataset/filter.h"
#include "dataset/held_coloring.h"

namespace nearglow {
namespace {

using TableOnDemand = std::function<std::shared_ptr<const Table>()>;

/// Categories that `before` has keep their codes, and so their colours and whether they are hidden.
std::shared_ptr<const Coloring> recolored(const Source& source, const ColorRequest& request,
                                          const Coloring* before, const TableOnDemand& whole_table) {
  std::shared_ptr<const Table> table;
  if (const auto* arrays = dynamic_cast<const ArraySource*>(&source)) {
    if (std::optional<Coloring> live = arrays->live_coloring(request))
      return std::make_shared<const Coloring>(std::move(*live));
    table = arrays->table_for(request.column);
  }
  if (!table) table = whole_table();
  Progress unwatched;
  const ProgressRange progress(unwatched);
  const bool had_categories = before != nullptr && before->scale == ColorScale::categories;
  try {
    // Whole numbers that looked like labels may turn out to be amounts.
    if (!had_categories || before->column.storage != ColumnInfo::Storage::text) {
      auto fresh = std::make_shared<const Coloring>(color_by(*table, request, progress));
      if (!had_categories || (fresh->scale != ColorScale::categories && table->rows() > 0)) return fresh;
    }
  } catch (const Error&) {
    // One step with no values keeps the range of the last.
    if (before == nullptr) throw;
  }
  return std::make_shared<const Coloring>(HeldColoring(*before).of(*table, progress));
}

/// Makes again what `rows` has from the columns of the cloud's last points. Whatever no longer applies is
/// dropped, with a warning.
void renew(RowState& rows, const Cloud& cloud, bool has_same_rows, bool has_new_coloring,
           Messages& messages) {
  std::shared_ptr<const Table> table;
  const auto whole_table = [&] { return table ? table : table = cloud.records().table; };
  Progress unwatched;

  if (const auto before = has_new_coloring ? nullptr : std::exchange(rows.coloring, nullptr)) {
    messages.attempt(
        [&] { rows.coloring = recolored(*cloud.source(), before->request, before.get(), whole_table); });
    if (!rows.coloring || rows.coloring->scale != before->scale ||
        rows.coloring->value_codes.values != nullptr)
      rows.show_all_categories();
  }
  // The filter of an array that only moves stays as it was found, which spares copying the points.
  const auto filter = [&] {
    const std::vector<std::string>& columns = cloud.source()->info().columns;
    const bool has_column = std::ssize(columns) > cloud.info().dimensions();
    if (!has_same_rows || (has_column && filter_reads(rows.where, cloud, columns.back())))
      rows.passed = rows_passing(rows.where, *whole_table(), ProgressRange(unwatched));
  };
  if (rows.passed && !messages.attempt(filter)) {
    rows.where.clear();
    rows.passed.reset();
  }
  if (!has_same_rows && std::exchange(rows.search.found, nullptr)) {
    if (rows.search.match >= cloud.info().rows) rows.search.match.reset();
    messages.attempt([&] {
      rows.search.found = std::make_shared<RowSet>(
          rows_containing(*whole_table(), rows.search.text, ProgressRange(unwatched)));
    });
  }
}

double share_outside(const ViewState& view, const std::vector<Point>& sample) {
  const Area area = view.viewport().plot_area();
  const auto is_outside = [&](const Point& point) { return !area.contains(view.to_px(point)); };
  return static_cast<double>(std::ranges::count_if(sample, is_outside)) / static_cast<double>(sample.size());
}

}  // namespace

void Workspace::continue_with(const SharedSource& source, const std::optional<ColorRequest>& color) {
  Cloud& cloud = cloud_.value();
  const SourceInfo& next = source->info();
  RowState rows = rows_;
  if (color) {
    rows.coloring = color->column.empty() ? nullptr : recolored(*source, *color, nullptr, [&] {
      if (next.records.table) return next.records.table;
      return Cloud(cloud.engine(), source, 0).records().table;
    });
    rows.requested_column.clear();
    rows.show_all_categories();
  }
  const bool has_same_count = next.rows == cloud.info().rows;
  if (!has_same_count) {
    rows.selection = Selection(rows.selection.marks().resized(next.rows));
    std::erase_if(rows.pins, [&](Row row) { return row >= next.rows; });
  }

  // An export may be reading the caller's last columns.
  jobs.cancel_all_but({Job::Kind::save});
  copy_snapshot(HUGE_VAL);
  while (!jobs.wait(1)) {
  }
  const std::vector<std::string> labels = names_at(rows.labels, cloud.info().columns);
  const bool has_same_rows = has_same_count && !next.records.table && !cloud.info().records.table;
  cloud.show_frame(source, rows.selection.annotations());
  has_new_points_ = true;
  summary = {};
  cluster_names = {};
  if (!has_same_count) {
    highlights = {};
    pins_before_click_.reset();
  }
  // If memory runs out below, the annotations stay.
  rows_ = {.selection = Selection({.annotations = rows.selection.annotations()})};
  rows.labels = columns_with(labels, cloud.info().columns);
  renew(rows, cloud, has_same_rows, color.has_value(), messages);
  rows.derive_anew(cloud);
  rows.apply_style(cloud, view.height_colors());
  rows_ = std::move(rows);
}

void Workspace::follow_points() {
  const Row count = cloud().info().rows;
  std::vector<Point> sample;
  if (view.is_fitted() && view.gestures.tool == Tool::move)
    sample = cloud().points().points_at(scattered_rows(count, 1024));
  std::erase_if(sample, [](const Point& point) { return !is_finite(point); });
  // The outliers that the last fit left out are no reason for another.
  const double share = sample.empty() ? 0 : share_outside(view, sample);
  if (!sample.empty()) share_outside_ = std::min(share_outside_, share);
  const bool have_left = share > share_outside_ + 0.002;
  // The size and the brightness of the points follow from their count.
  const bool is_recounted = 8 * count > 9 * measured_rows_ || 9 * count < 8 * measured_rows_;
  if (count == 0 || (!have_left && !is_recounted)) return;

  Extent extent = measure_extent(cloud().points(), {.points = count});
  if (extent.all.points == 0) return;
  view.set_extent(std::move(extent));
  styled_up_.reset();
  measured_rows_ = count;
  if (!have_left) return;
  view.fit_again();
  share_outside_ = share_outside(view, sample);
}

}  // namespace nearglow
