#include "dataset/added_columns.h"

#include <algorithm>

#include "dataset/cells.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

class ExtendedTable final : public Table {
 public:
  ExtendedTable(std::shared_ptr<const Table> base, std::vector<AddedColumn> added)
      : base_(std::move(base)),
        names_(base_->names()),
        first_added_(names_.size()),
        added_(std::move(added)) {
    for (AddedColumn& column : added_) {
      names_.push_back(column.name);
      if (!base_->is_typed()) column.info.storage = ColumnInfo::Storage::text;
    }
  }

  Row rows() const override { return base_->rows(); }
  const std::vector<std::string>& names() const override { return names_; }
  const Table& stored() const override { return base_->stored(); }
  bool is_typed() const override { return base_->is_typed(); }
  bool is_on_disk() const override { return base_->is_on_disk(); }
  std::vector<Row> batch_starts() const override { return base_->batch_starts(); }
  std::vector<Row> quick_rows(std::size_t most) const override { return base_->quick_rows(most); }

  ColumnInfo info(std::size_t column) const override {
    return column < first_added_ ? base_->info(column) : added_[column - first_added_].info;
  }

  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override {
    read(columns, first, out, &Table::read_cells, [&](const AddedColumn& column, std::span<Cell> cells) {
      column.cells(first, cells);
      if (!is_typed() && !column.info.has_nulls)
        std::ranges::transform(cells, cells.begin(), [](const Cell& cell) { return text_of(cell); });
    });
  }

  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override {
    read(columns, first, out, &Table::read_numbers,
         [&](const AddedColumn& column, std::span<double> numbers) {
           column.numbers ? column.numbers(first, numbers) : void(std::ranges::fill(numbers, not_a_number));
         });
  }

 private:
  template <class Item, class ReadBase, class ReadAdded>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out, ReadBase read_base,
            const ReadAdded& read_added) const {
    // The base's first column holds the place of an added one.
    const auto is_added = [&](std::size_t column) { return column >= first_added_; };
    std::vector<std::size_t> of_base(columns.begin(), columns.end());
    std::ranges::replace_if(of_base, is_added, 0);
    if (!std::ranges::all_of(columns, is_added)) ((*base_).*read_base)(of_base, first, out);
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      if (!is_added(columns[slot])) continue;
      std::vector<Item> items(out.size() / columns.size());
      read_added(added_[columns[slot] - first_added_], items);
      for (Row row = 0; row < items.size(); ++row) {
        out[row * columns.size() + slot] = std::move(items[row]);
      }
    }
  }

  std::shared_ptr<const Table> base_;
  std::vector<std::string> names_;
  std::size_t first_added_;
  std::vector<AddedColumn> added_;
};

}  // namespace

std::shared_ptr<const Table> with_columns(std::shared_ptr<const Table> table,
                                          std::vector<AddedColumn> added) {
  return std::make_shared<ExtendedTable>(std::move(table), std::move(added));
}

}  // namespace nearglow
