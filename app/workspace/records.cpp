#include "app/workspace/records.h"

#include "app/workspace/describe.h"
#include "core/progress_range.h"

namespace nearglow {
namespace {

class SnapshotTable final : public Table {
 public:
  SnapshotTable(const Cloud& cloud, PointArray points)
      : rows_(cloud.rows()),
        axes_(cloud.dimensions()),
        names_(column_names(cloud.source())),
        points_(std::move(points)),
        extra_(cloud.extra_column(0, rows_)) {}

  Row rows() const override { return rows_; }
  const std::vector<std::string>& names() const override { return names_; }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    read(columns, first, out, [](Cell cell) { return cell; });
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    const auto number_in = []<class Value>(const Value& value) {
      if constexpr (std::is_arithmetic_v<Value>) {
        return static_cast<double>(value);
      } else {
        return std::numeric_limits<double>::quiet_NaN();
      }
    };
    read(columns, first, out, [&](const Cell& cell) { return std::visit(number_in, cell); });
  }

 private:
  template <class Item, class Convert>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
            const Convert& convert) const {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t count = out.size() / columns.size();
      std::vector<Cell> extras(columns[i] == axes_ ? count : 0);
      if (!extras.empty()) extra_(first, extras);
      with_type(points_.positions(), [&](const auto& points) {
        for (std::size_t row = 0; row < count; ++row) {
          out[row * columns.size() + i] =
              convert(extras.empty() ? Cell(points[first + row][static_cast<int>(columns[i])])
                                     : std::move(extras[row]));
        }
      });
    }
  }

  Row rows_;
  std::size_t axes_;
  std::vector<std::string> names_;
  PointArray points_;
  ExtraColumn extra_;
};

}  // namespace

Records records_of(const Cloud& cloud) {
  if (const Dataset* dataset = cloud.dataset()) return dataset->records();
  std::vector<std::size_t> axes{0, 1, 2};
  axes.resize(cloud.dimensions());
  return {std::make_shared<SnapshotTable>(cloud, cloud.points().gather(RowRange{0, cloud.rows()})), axes};
}

std::shared_ptr<const Table> extra_table_of(const Cloud& cloud) {
  return std::make_shared<SnapshotTable>(cloud, PointArray());
}

RowSet placed_rows(const Cloud& cloud) {
  const Dataset* dataset = cloud.dataset();
  const Loan* loan = cloud.loan();
  const bool may_have_gaps = dataset != nullptr ? dataset->bounds.points < cloud.rows()
                                                : loan != nullptr && loan->positions.memory == Memory::host;
  if (!may_have_gaps) return RowSet::all_of(cloud.rows());
  RowSet placed(cloud.rows());
  Progress unwatched;
  in_parallel(cloud.rows(), 64 << 10, ProgressRange(unwatched), [&](Row first, Row last) {
    with_type(dataset != nullptr ? dataset->points.positions() : loan->positions, [&](const auto& points) {
      for (Row row = first; row < last; ++row) {
        if (is_finite(to_point(points[row]))) placed.add(row);
      }
    });
  });
  return placed;
}

}  // namespace nearglow
