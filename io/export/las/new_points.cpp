#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "core/offset.h"
#include "core/text.h"
#include "dataset/cells.h"
#include "io/color_reader.h"
#include "io/export/batches.h"
#include "io/export/las/grid.h"
#include "io/export/las/points.h"
#include "io/little_endian.h"

namespace nearglow {
namespace {

class NewPoints final : public LasPoints {
 public:
  NewPoints(const Records& records, const RowSet& rows, const ProgressRange& progress)
      : records_(&records), rows_(rows), rows_asked_for_(rows.count()) {
    const bool has_colors = !records.colors.empty();
    const std::array<AxisSurvey, 3> surveys = survey(rows, progress.part(0, has_colors ? 0.5 : 1));
    if (has_colors) colors_.emplace(records, progress.part(0.5, 1));
    format_ = {has_colors ? 2 : 0};
    std::ranges::transform(surveys, grids_.begin(), las_grid_for);
    envelope_ = new_envelope(format_, grids_, rows_.count());
  }

  const LasEnvelope& envelope() const override { return envelope_; }
  const RowSet& rows() const override { return rows_; }

  std::string records_of(std::span<const Row> rows) override {
    constexpr std::size_t colors_at = 20;
    constexpr char first_of_one_return = 1 | 1 << 3;
    const std::size_t point_bytes = format_.size_bytes();
    std::string bytes(rows.size() * point_bytes, '\0');
    const std::vector<double> numbers = numbers_in(*records_->table, records_->axes, rows);
    for (std::size_t axis = 0; axis < records_->axes.size(); ++axis) {
      put_axis(axis, numbers, bytes.data());
    }
    const std::vector<std::uint16_t> channels = colors_ ? colors_->of(rows) : std::vector<std::uint16_t>();
    for (std::size_t i = 0; i < channels.size(); ++i) {
      put_little_endian(channels[i], &bytes[i / 3 * point_bytes + colors_at + i % 3 * sizeof channels[i]]);
    }
    for (std::size_t at = las_offsets::point_returns; at < bytes.size(); at += point_bytes) {
      bytes[at] = first_of_one_return;
    }
    return bytes;
  }

  std::vector<std::string> notes() const override {
    const Table& table = *records_->table;
    std::vector<std::size_t> kept = records_->axes;
    kept.insert(kept.end(), records_->colors.begin(), records_->colors.end());
    std::vector<std::string> notes{note_on_lost_columns(
        colors_ ? "the export has only positions and colours" : "the export has only positions", table,
        kept)};
    if (const std::string crs = crs_of(table, records_->axes); !crs.empty())
      notes.push_back(
          fmt::format("it does not record the coordinate system, {}. Export to .parquet to keep it", crs));
    if (const Row missing = rows_asked_for_ - rows_.count(); missing > 0)
      notes.push_back(fmt::format("it leaves out {} with no position", counted(missing, "row")));
    std::string rounded;
    for (std::size_t axis = 0; axis < records_->axes.size(); ++axis) {
      if (errors_[axis] == 0) continue;
      rounded += fmt::format("{}{} by up to {:.2g}", rounded.empty() ? "" : ", ",
                             printable(table.names()[records_->axes[axis]]), errors_[axis]);
    }
    if (!rounded.empty())
      notes.push_back("LAS stores coordinates as 32-bit integers, which rounds " + rounded);
    return notes;
  }

 private:
  /// Also removes the rows without a position from `rows_`.
  std::array<AxisSurvey, 3> survey(const RowSet& rows, const ProgressRange& progress) {
    const std::size_t width = records_->axes.size();
    std::array<AxisSurvey, 3> whole;
    std::optional<RowSet> unplaced;
    for_each_batch_of(rows, table_batch_rows, progress, [&](ExportBatch& batch) {
      const std::vector<double> numbers = numbers_in(*records_->table, records_->axes, batch.rows);
      std::array<AxisSurvey, 3> part;
      std::vector<Row> missing;
      for (std::size_t i = 0; i < batch.rows.size(); ++i) {
        const auto point = std::span(numbers).subspan(i * width, width);
        const bool is_placed =
            std::ranges::all_of(point, [](double number) { return std::isfinite(number); });
        if (!is_placed) missing.push_back(batch.rows[i]);
        for (std::size_t axis = 0; is_placed && axis < width; ++axis) {
          part[axis].add(point[axis]);
        }
      }
      return [&, part, missing = std::move(missing)] {
        for (std::size_t axis = 0; axis < width; ++axis) {
          whole[axis].add(part[axis]);
        }
        if (!missing.empty() && !unplaced) unplaced.emplace(rows.rows());
        std::ranges::for_each(missing, [&](Row row) { unplaced->add(row); });
      };
    });
    if (unplaced) rows_.subtract(*unplaced);
    return whole;
  }

  /// Also measures the rounding. A number that comes back the same in its own type has lost nothing.
  void put_axis(std::size_t axis, std::span<const double> numbers, char* points) {
    constexpr double arithmetic_error = 0x1p-50;
    const std::size_t width = records_->axes.size();
    const bool is_narrow =
        records_->table->info(records_->axes[axis]).storage == ColumnInfo::Storage::float32;
    const Scaling grid = grids_[axis];
    const Scaling as_read = Scaling::fixed_point(grid.scale, grid.offset);
    const std::size_t point_bytes = format_.size_bytes();
    double largest_error = 0;
    for (std::size_t i = 0; i < numbers.size() / width; ++i) {
      const double number = numbers[i * width + axis];
      const std::int32_t step = step_of(number, grid);
      put_little_endian(step, points + i * point_bytes + axis * sizeof step);
      const double back = as_read.apply(step);
      const double error = std::abs(back - number);
      if (error <= largest_error) continue;
      if (is_narrow ? to_float(back) != number : error > std::abs(number) * arithmetic_error)
        largest_error = error;
    }
    const std::scoped_lock lock(merging_);
    errors_[axis] = std::max(errors_[axis], largest_error);
  }

  const Records* records_;
  RowSet rows_;
  Row rows_asked_for_;
  std::optional<WideColors> colors_;
  LasPointFormat format_;
  std::array<Scaling, 3> grids_;
  LasEnvelope envelope_;
  std::array<double, 3> errors_{};
  std::mutex merging_;
};

}  // namespace

std::unique_ptr<LasPoints> new_las_points(const Records& records, const RowSet& rows,
                                          const ProgressRange& progress) {
  return std::make_unique<NewPoints>(records, rows, progress);
}

}  // namespace nearglow
