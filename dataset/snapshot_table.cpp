#include <array>
#include "dataset/source.h"

namespace nearglow {
namespace {

class SnapshotTable final : public Table {
 public:
  SnapshotTable(const SourceInfo& source, PointArray points, ExtraColumn extra)
      : rows_(source.rows),
        axes_(source.dimensions()),
        names_(source.columns),
        points_(std::move(points)),
        extra_(std::move(extra)),
        extra_numbers_(source.extra_numbers) {
    using enum ColumnInfo::Storage;
    Cell first;
    if (extra_ && rows_ > 0) extra_(0, {&first, 1});
    extra_info_ =
        extra_numbers_
            ? source.column_info(axes_)
            : ColumnInfo{
                  .storage = std::array{text, integer, integer, float32, float64, text}.at(first.index()),
                  .has_nulls = true};
  }

  Row rows() const override { return rows_; }
  const std::vector<std::string>& names() const override { return names_; }

  ColumnInfo info(std::size_t column) const override {
    using enum ColumnInfo::Storage;
    const bool is_narrow = points_.positions().type == NumberType::float32;
    return column == axes_ ? extra_info_
                           : ColumnInfo{.storage = is_narrow ? float32 : float64, .has_nulls = true};
  }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    read(columns, first, out, extra_);
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    if (extra_numbers_) return read(columns, first, out, extra_numbers_);
    const auto number_in = []<class Value>(const Value& value) {
      if constexpr (std::is_arithmetic_v<Value>) {
        return static_cast<double>(value);
      } else {
        return std::numeric_limits<double>::quiet_NaN();
      }
    };
    read(columns, first, out, [&](Row from, std::span<double> numbers) {
      std::vector<Cell> cells(numbers.size());
      extra_(from, cells);
      std::ranges::transform(cells, numbers.begin(),
                             [&](const Cell& cell) { return std::visit(number_in, cell); });
    });
  }

 private:
  template <class Item, class ReadExtra>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
            const ReadExtra& read_extra) const {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::size_t count = out.size() / columns.size();
      std::vector<Item> extras(columns[i] == axes_ ? count : 0);
      if (!extras.empty()) read_extra(first, extras);
      with_type(points_.positions(), [&](const auto& points) {
        for (std::size_t row = 0; row < count; ++row) {
          out[row * columns.size() + i] = extras.empty()
                                              ? Item(points[first + row][static_cast<int>(columns[i])])
                                              : std::move(extras[row]);
        }
      });
    }
  }

  Row rows_;
  std::size_t axes_;
  std::vector<std::string> names_;
  PointArray points_;
  ExtraColumn extra_;
  std::function<void(Row, std::span<double>)> extra_numbers_;
  ColumnInfo extra_info_;
};

}  // namespace

std::shared_ptr<const Table> snapshot_table(const SourceInfo& source, PointArray points, ExtraColumn extra) {
  return std::make_shared<SnapshotTable>(source, std::move(points), std::move(extra));
}

}  // namespace nearglow
