#include "dataset/distance_table.h"

#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/column_names.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

class DistanceTable final : public Table {
 public:
  DistanceTable(std::shared_ptr<const Table> base, Buffer<double> distances, Buffer<Row> nearest)
      : base_(std::move(base)),
        names_(base_->names()),
        distance_column_(names_.size()),
        distances_(std::move(distances)),
        nearest_(std::move(nearest)) {
    names_.push_back(unused_name("distance", names_));
    names_.push_back(unused_name("nearest_row", names_));
  }

  Row rows() const override { return base_->rows(); }
  const std::vector<std::string>& names() const override { return names_; }
  const Table& stored() const override { return base_->stored(); }
  bool is_typed() const override { return base_->is_typed(); }

  ColumnInfo info(std::size_t column) const override {
    using enum ColumnInfo::Storage;
    if (column < distance_column_) return base_->info(column);
    return {.storage = !is_typed() ? text : column == distance_column_ ? float64 : integer};
  }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    read(columns, first, out, &Table::read_cells, [&](bool is_distance, Row row) {
      const Cell cell = std::isinf(distances_[row]) ? Cell()
                        : is_distance               ? Cell(distances_[row])
                                                    : Cell(nearest_[row]);
      return is_typed() ? cell : text_of(cell);
    });
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    read(columns, first, out, &Table::read_numbers, [&](bool is_distance, Row row) {
      if (std::isinf(distances_[row])) return not_a_number;
      return is_distance ? distances_[row] : static_cast<double>(nearest_[row]);
    });
  }

 private:
  template <class Item, class ReadBase, class ItemAt>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out, ReadBase read_base,
            const ItemAt& item_at) const {
    // The base's first column holds the place of an added one.
    const auto is_added = [&](std::size_t column) { return column >= distance_column_; };
    std::vector<std::size_t> of_base(columns.begin(), columns.end());
    std::ranges::replace_if(of_base, is_added, 0);
    if (!std::ranges::all_of(columns, is_added)) ((*base_).*read_base)(of_base, first, out);
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      for (Row row = 0; is_added(columns[slot]) && row < out.size() / columns.size(); ++row) {
        out[row * columns.size() + slot] = item_at(columns[slot] == distance_column_, first + row);
      }
    }
  }

  std::shared_ptr<const Table> base_;
  std::vector<std::string> names_;
  std::size_t distance_column_;
  Buffer<double> distances_;
  Buffer<Row> nearest_;
};

}  // namespace

std::shared_ptr<const Table> with_distances(std::shared_ptr<const Table> table, const Positions& positions,
                                            const Positions& others, Engine& engine,
                                            const ProgressRange& progress) {
  const std::string what = "the distances of " + counted(positions.count, "point");
  Buffer<double> distances(positions.count, what);
  Buffer<Row> nearest(positions.count, what);
  engine.index(others, nullptr, progress.part(0, 0.3))
      ->search(positions, NeighbourQuery::nearest(1, {distances.data(), nearest.data()}),
               progress.part(0.3, 1));
  return std::make_shared<DistanceTable>(std::move(table), std::move(distances), std::move(nearest));
}

}  // namespace nearglow
