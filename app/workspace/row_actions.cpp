#include "app/workspace/row_actions.h"

#include <fmt/core.h>

#include <filesystem>

#include "app/workspace/describe.h"
#include "app/workspace/records.h"
#include "app/workspace/view_spec.h"
#include "core/search.h"
#include "core/text.h"
#include "dataset/filter.h"
#include "io/load.h"
#include "io/output_file.h"

namespace nearglow {

using Kind = JobQueue::Kind;

void Questions::update() {
  for (bool more = true; more;) {
    messages_.attempt([&] { more = tasks_.finish_one(); });
  }
  summarise();
  if (const SharedRows& kept = viewer_.inquiry().kept.rows;
      matches_.rows && kept != std::exchange(matches_.among, kept)) {
    messages_.attempt([&] { count_matches(viewer_.inquiry().match); });
  }
}

RowSet Questions::count_matches(std::optional<Row> current) {
  RowSet shown = pickable_rows();
  shown.intersect(*matches_.rows);
  matches_.count = shown.count();
  matches_.number = current ? std::min(matches_.number, matches_.count) : 0;
  return shown;
}

void Questions::finish() {
  tasks_.cancel_questions();
  tasks_.wait();
  update();
}

void Questions::forget() {
  tasks_.cancel_questions();
  matches_ = {};
  syntax_error_.reset();
  wanted_color_.clear();
  neighbours_for_.reset();
}

void Questions::revise(const std::function<void(RowState&)>& change) {
  messages_.attempt([&] { viewer_.revise(change); });
}

void Questions::start(Kind kind, const std::string& title, const Work& work) {
  if (kind != Kind::summary) {
    messages_.error.clear();
    // The answer is about where a scene's points are now, so they stay there.
    viewer_.state.paused = viewer_.state.paused || viewer_.cloud().runs();
  }
  messages_.attempt([&] {
    tasks_.start(kind, title, [work, records = records_of(viewer_.cloud())](Progress& progress) {
      return work(records, progress);
    });
  });
}

void Questions::color(const ColorRequest& request) {
  wanted_color_ = request.column;
  const auto show = [this](const std::shared_ptr<const Coloring>& coloring) {
    revise([&](RowState& inquiry) {
      inquiry.coloring = coloring;
      inquiry.hidden.reset();
    });
  };
  if (request.column.empty()) {
    tasks_.cancel(Kind::color);
    return show(nullptr);
  }
  start(Kind::color, "Colouring by " + request.column, [=](const Records& records, Progress& progress) {
    return [show, coloring = std::make_shared<const Coloring>(
                      color_by(*records.table, request, ProgressRange(progress)))] { show(coloring); };
  });
}

void Questions::color_next(int step) {
  const auto& coloring = viewer_.inquiry().coloring;
  if (wanted_color_.empty() && coloring) wanted_color_ = coloring->request.column;
  // One place past the last column stands for none.
  const std::vector<std::string>& names = column_names(viewer_.cloud().source());
  const std::ptrdiff_t places = std::ssize(names) + 1;
  const std::ptrdiff_t next =
      (std::ranges::find(names, wanted_color_) - names.begin() + step + places) % places;
  color({next < std::ssize(names) ? names[next] : ""});
}

void Questions::filter(const std::string& where) {
  start(Kind::filter, "Filtering",
        [this, where](const Records& records, Progress& progress) -> JobQueue::Finish {
          try {
            return [this, where, passed = rows_passing(where, *records.table, ProgressRange(progress))] {
              syntax_error_.reset();
              revise([&](RowState& inquiry) {
                inquiry.where = passed ? where : "";
                inquiry.passed = passed;
              });
            };
          } catch (const FilterSyntaxError& syntax_error) {
            return [this, syntax_error] { syntax_error_ = syntax_error; };
          }
        });
}

void Questions::search(const std::string& text) {
  if (matches_.rows && text == matches_.text) return next_match();
  matches_ = {};
  revise([](RowState& inquiry) { inquiry.match.reset(); });
  if (text.empty()) return tasks_.cancel(Kind::search);
  start(Kind::search, "Searching", [this, text](const Records& records, Progress& progress) {
    return [this, text,
            rows = std::make_shared<const RowSet>(
                rows_containing(*records.table, text, ProgressRange(progress)))] {
      matches_ = {text, rows};
      next_match();
    };
  });
}

void Questions::next_match() {
  if (!matches_.rows) return;
  revise([&](RowState& inquiry) {
    const RowSet shown = count_matches(inquiry.match);
    const Row end = shown.rows();
    Row row = shown.next(inquiry.match ? *inquiry.match + 1 : 0, end);
    matches_.number = inquiry.match && row < end ? std::min(matches_.number + 1, matches_.count) : 1;
    if (row == end) row = shown.next(0, end);
    inquiry.match = row < end ? std::optional(row) : std::nullopt;
    if (row < end) viewer_.state.centre_on(viewer_.cloud().points().position_of(row));
  });
}

RowSet Questions::pickable_rows() const {
  RowSet rows = placed_rows(viewer_.cloud());
  if (const SharedRows& kept = viewer_.inquiry().kept.rows) rows.intersect(*kept);
  return rows;
}

void Questions::select(const Enclosed& gesture) {
  revise([&](RowState& inquiry) {
    const Polygon polygon(gesture.corners_px);
    RowSet rows = viewer_.cloud().points().select({viewer_.state.projection(), polygon.outline()});
    if (inquiry.kept.rows) rows.intersect(*inquiry.kept.rows);
    inquiry.selection.change(std::move(rows), gesture.combine);
  });
}

void Questions::select_all() {
  revise([&](RowState& inquiry) { inquiry.selection.change(pickable_rows(), Combine::replace); });
}

void Questions::invert_selection() {
  revise([&](RowState& inquiry) {
    RowSet rows = pickable_rows();
    if (inquiry.selected.rows) rows.subtract(*inquiry.selected.rows);
    inquiry.selection.change(std::move(rows), Combine::replace);
  });
}

void Questions::summarise() {
  const Cloud& cloud = viewer_.cloud();
  const SharedRows& selected = viewer_.inquiry().selected.rows;
  const auto wanted = std::pair(
      selected, selected ? shown_columns(cloud.source(), viewer_.inquiry()) : std::vector<std::size_t>());
  if (wanted == std::exchange(summarised_, wanted)) return;
  summary_.clear();
  tasks_.cancel(Kind::summary);
  // Points with no file must first be copied from the engine, which holds the window up.
  constexpr Row most_copied = 100'000'000;
  const bool is_lent_on_gpu = cloud.loan() != nullptr && cloud.loan()->positions.memory == Memory::device;
  if (!selected || is_lent_on_gpu || (cloud.dataset() == nullptr && cloud.rows() > most_copied)) return;
  start(Kind::summary, "Summarising", [this, wanted](const Records& records, Progress& progress) {
    return [this, summary = summarise_rows(*records.table, wanted.second, *wanted.first,
                                           ProgressRange(progress))] { summary_ = summary; };
  });
}

CountedRows Questions::rows_to_export() const {
  const RowState& inquiry = viewer_.inquiry();
  if (inquiry.selected.rows) return inquiry.selected;
  return inquiry.kept.rows ? inquiry.kept : CountedRows{nullptr, viewer_.cloud().rows()};
}

void Questions::export_to(const std::string& path, const ExportOptions& options) {
  const bool may_write = messages_.attempt([&] {
    if (path == "-") throw Error("the window exports to a file, not to standard output");
    export_format_of(path);
    if (const Dataset* dataset = viewer_.cloud().dataset()) protect_source(dataset->name, path);
  });
  if (!may_write) return;
  start(Kind::saving, "Saving " + path,
        [this, path, options, chosen = rows_to_export()](const Records& records, Progress& progress) {
          const SharedRows rows =
              chosen.rows ? chosen.rows : std::make_shared<RowSet>(RowSet::all_of(chosen.count));
          export_rows(records, *rows, path, options, progress);
          return [this, saved = Messages::Saved{std::filesystem::absolute(path).string(), chosen.count}] {
            messages_.report_saved(saved);
          };
        });
}

void Questions::set_axes(const std::vector<std::size_t>& axes) {
  const auto dataset = std::get<SharedDataset>(viewer_.cloud().source());
  start(Kind::axes, "Reading the axes", [this, dataset, axes](const Records&, Progress& progress) {
    return [this, changed = std::make_shared<const Dataset>(with_axes(*dataset, axes, progress))] {
      RowState inquiry = viewer_.inquiry();
      inquiry.match.reset();
      std::erase_if(inquiry.pins,
                    [&](Row row) { return !is_finite(point_at(changed->points.positions(), row)); });
      viewer_.show(Cloud(viewer_.cloud().engine(), changed, 0), false, std::move(inquiry));
      neighbours_for_.reset();
    };
  });
}

const std::vector<Neighbour>& Questions::neighbours_of(Row row) {
  const RowState& inquiry = viewer_.inquiry();
  const std::size_t count = inquiry.k > 1 ? inquiry.k : 5;
  const auto wanted = std::tuple(row, inquiry.kept.rows, viewer_.state.scene_seconds, count);
  if (wanted == std::exchange(neighbours_for_, wanted) && !viewer_.cloud().is_live()) return neighbours_;
  PointSet& points = viewer_.cloud().points();
  neighbours_ = nearest_other_than(row, points, {points.position_of(row)}, count);
  return neighbours_;
}

}  // namespace nearglow
