#include "io/sets/absent_table.h"

#include <stdexcept>

namespace nearglow {
namespace {

[[noreturn]] void refuse_rows() {
  throw std::logic_error("a rank was asked for the rows of another");
}

}  // namespace

TableOutline TableOutline::of(const Table& table) {
  TableOutline outline{.rows = table.rows(), .names = table.names(), .is_typed = table.is_typed()};
  for (const std::size_t column : table.all_columns()) {
    outline.infos.push_back(table.info(column));
    outline.has_only_nulls.push_back(table.has_only_nulls(column));
  }
  if (const auto* file = dynamic_cast<const Georeferenced*>(&table)) {
    outline.system = file->coordinate_system();
    outline.coordinate_columns = file->coordinate_columns();
  }
  return outline;
}

void AbsentTable::read_cells(std::span<const std::size_t> /*columns*/, Row /*first*/,
                             std::span<Cell> /*out*/) const {
  refuse_rows();
}

void AbsentTable::read_numbers(std::span<const std::size_t> /*columns*/, Row /*first*/,
                               std::span<double> /*out*/) const {
  refuse_rows();
}

const Table& AbsentTable::stored() const {
  if (!is_typed()) return *this;
  const std::scoped_lock lock(opening_);
  if (!opened_) opened_ = open_();
  return *opened_;
}

}  // namespace nearglow
