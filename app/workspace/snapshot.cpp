#include "app/workspace/snapshot.h"

#include <cstring>

#include "core/stopwatch.h"

namespace nearglow {
namespace {

/// On the GPU each slice takes a scan of up to 2^32 sorted rows, so a large set has larger slices.
Row slice_rows_of(Row rows) {
  return std::clamp<Row>(rows / 512, 1 << 19, 1 << 21);
}

ExtraColumn joined(std::vector<ExtraColumn> slices, Row slice_rows) {
  if (!slices.front()) return nullptr;
  return [slices = std::move(slices), slice_rows](Row first, std::span<Cell> cells) {
    while (!cells.empty()) {
      const Row count = std::min<Row>(cells.size(), slice_rows - first % slice_rows);
      slices[first / slice_rows](first, cells.first(count));
      first += count;
      cells = cells.subspan(count);
    }
  };
}

}  // namespace

Snapshot::Snapshot(const Cloud& cloud)
    : points_(cloud.info().rows, cloud.info().dimensions(), cloud.points().info().type) {
  shared_->records = promise_.get_future();
}

RecordsForJob Snapshot::records() const {
  return [shared = shared_](Progress& progress) {
    const std::shared_future<Records> records = shared->records;
    while (records.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) {
      progress.report(shared->copied_share);
    }
    return records.get();
  };
}

void Snapshot::copy_slice(const Cloud& cloud, Row slice_rows) {
  const Row first = extras_.size() * slice_rows;
  const RowRange rows{first, std::min(slice_rows, cloud.info().rows - first)};
  const PointArray slice = cloud.points().gather(rows);
  const std::size_t point_bytes = slice.positions().point_bytes();
  std::memcpy(&points_.coordinates<std::byte>()[first * point_bytes], slice.positions().axes[0],
              rows.count * point_bytes);
  extras_.push_back(cloud.source()->extra_column(cloud.points(), rows));
  shared_->copied_share = static_cast<double>(rows.end()) / static_cast<double>(cloud.info().rows);
}

bool Snapshot::copy_more(const Cloud& cloud, double seconds) {
  const Row slice_rows = slice_rows_of(cloud.info().rows);
  try {
    for (const Stopwatch watch;
         copy_slice(cloud, slice_rows), extras_.size() * slice_rows < cloud.info().rows;) {
      if (watch.seconds() >= seconds) return false;
    }
    promise_.set_value(
        {snapshot_table(cloud.source()->info(), std::move(points_), joined(std::move(extras_), slice_rows)),
         cloud.info().records.axes});
  } catch (const std::exception&) {
    promise_.set_exception(std::current_exception());
  }
  return true;
}

}  // namespace nearglow
