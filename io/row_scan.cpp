#include "io/row_scan.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "core/stopwatch.h"
#include "io/take_positions.h"

namespace nearglow {
namespace {

/// Fewer are read before a window could show them.
constexpr Row least_previewed_rows = 200'000;

}  // namespace

/// Hands out the units of a scan. For a preview they come in random order, so that the picture fills evenly.
class RowScan::Schedule {
 public:
  struct Turn {
    std::size_t unit;
    double one_in;  ///< Of its rows, for the preview.
  };

  explicit Schedule(const RowScan& scan) : scan_(scan), left_(scan.starts_.size() - 1) {
    std::iota(left_.rbegin(), left_.rend(), 0);
    if (scan.shown_) std::ranges::shuffle(left_, std::minstd_rand(left_.size()));
  }

  Turn next() {
    const std::scoped_lock lock(mutex_);
    if (scan_.shown_) follow_view();
    const std::size_t unit = left_.back();
    left_.pop_back();
    return {unit, left_.size() >= out_of_view_ ? one_in_view_ : one_in_all()};
  }

 private:
  /// Half of the preview is for an even sample, and the rest for what the user looks at closely.
  double one_in_all() const {
    return scan_.shown_ ? std::max(1.0, 2.0 * static_cast<double>(scan_.table_.rows()) /
                                            static_cast<double>(scan_.shown_->capacity()))
                        : 1;
  }

  /// Judged by the sampled rows within it, and the nearest on either side.
  bool may_be_in_view(std::size_t unit, const Projection& projection) const {
    const std::vector<Row>& rows = scan_.sampled_rows_;
    const auto first = std::ranges::lower_bound(rows, scan_.starts_[unit]) - rows.begin();
    const auto last = std::ranges::lower_bound(rows, scan_.starts_[unit + 1]) - rows.begin();
    Box<double, 3> box;
    for (auto i = std::max<std::ptrdiff_t>(first - 1, 0); i < std::min(last + 1, std::ssize(rows)); ++i) {
      box.add((*scan_.sample_)[i]);
    }
    return projection.may_be_in_view(
        scan_.axes_.size() == 3 ? projection(box) : projection(Box<double, 2>{box.min, box.max, box.points}));
  }

  void follow_view() {
    const std::optional<Projection> projection = scan_.preview_->projection();
    if (projection == projection_ || (projection_ && since_sorting_.seconds() < 0.1)) return;
    projection_ = projection;
    since_sorting_ = {};
    const auto is_out_of_view = [&](std::size_t unit) { return !may_be_in_view(unit, *projection); };
    const std::span in_view(std::stable_partition(left_.begin(), left_.end(), is_out_of_view), left_.end());
    out_of_view_ = left_.size() - in_view.size();
    double rows = 0;
    for (const std::size_t unit : in_view) {
      rows += static_cast<double>(scan_.starts_[unit + 1] - scan_.starts_[unit]);
    }
    const auto room = static_cast<double>(scan_.shown_->capacity() - scan_.shown_->size());
    one_in_view_ = std::clamp(4 * rows / (room + 1), 1.0, one_in_all());
  }

  const RowScan& scan_;
  std::mutex mutex_;
  std::vector<std::size_t> left_;  ///< The next is the last.
  std::optional<Projection> projection_;
  Stopwatch since_sorting_;
  std::size_t out_of_view_ = SIZE_MAX;  ///< How many at the front of `left_` are.
  double one_in_view_ = 1;
};

RowScan::RowScan(const Table& table, std::span<const std::size_t> axes, ColorReader& colors, Preview* preview,
                 std::string format)
    : table_(table),
      axes_(axes),
      colors_(colors),
      preview_(table.rows() >= least_previewed_rows ? preview : nullptr),
      format_(std::move(format)),
      starts_(table.batch_starts()) {}

const std::vector<Point>& RowScan::sample(const ProgressRange& progress) {
  if (sample_) return *sample_;
  std::shared_ptr<PointSample> shown;
  if (preview_ != nullptr) {
    PointSample::Layout layout{.format = format_, .has_colors = colors_.has_colors(), .rows = table_.rows()};
    layout.add_axes(table_, axes_);
    shown = std::make_shared<PointSample>(std::move(layout), preview_->most_points());
  }
  const std::vector<Row> rows = table_.quick_rows(std::max<Row>(20'000, table_.rows() / 50'000));
  std::vector<double> numbers(rows.size() * axes_.size());
  const Positions all = Positions::interleaved(numbers.data(), rows.size(), static_cast<int>(axes_.size()),
                                               NumberType::float64);
  const double one_in =
      shown ? std::max(1.0, 8.0 * static_cast<double>(rows.size()) / static_cast<double>(shown->capacity()))
            : 1;
  in_parallel(rows.size(), 256, progress.part(0, 0), [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin, last = begin; first < end; first = last) {
      while (last < end && rows[last] - rows[first] == last - first)
        ++last;
      read_coordinates(table_, axes_, rows[first],
                       std::span(numbers).subspan(first * axes_.size(), (last - first) * axes_.size()));
      if (!shown) continue;
      std::vector<PackedColor> colors(colors_.has_colors() ? last - first : 0);
      colors_.read(rows[first], colors);
      shown->add(rows[first], all.slice(first, last - first), colors, one_in);
      if (shown->size() > 0) preview_->show(shown, /*is_stopgap=*/false);
    }
  });
  shown_ = std::move(shown);

  sample_.emplace();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!is_finite(point_at(all, i))) continue;
    sample_->push_back(point_at(all, i));
    sampled_rows_.push_back(rows[i]);
  }
  return *sample_;
}

void RowScan::run(const ProgressRange& progress, const Visit& visit) {
  if (preview_ != nullptr) sample(progress);
  // On few cores a long scan would hold up the window's first picture.
  constexpr Row least_long_rows = 5'000'000;
  if (preview_ != nullptr && table_.rows() >= least_long_rows && tbb::this_task_arena::max_concurrency() <= 4)
    preview_->wait_until_seen();
  Schedule schedule(*this);
  in_parallel(starts_.size() - 1, 1, progress, [&](std::size_t /*begin*/, std::size_t /*end*/) {
    const Schedule::Turn turn = schedule.next();
    const Row end = starts_[turn.unit + 1];
    for (Row first = starts_[turn.unit]; first < end; first += table_batch_rows) {
      progress.check();
      visit({first, std::min(table_batch_rows, end - first)},
            [&](const Positions& positions, std::span<const PackedColor> colors) {
              if (shown_) shown_->add(first, positions, colors, turn.one_in);
            });
    }
  });
  if (shown_ && shown_->size() > 0) preview_->show(shown_, /*is_stopgap=*/false);
}

}  // namespace nearglow
