#include "app/workspace/describe.h"

#include <fmt/format.h>

#include "core/text.h"
#include "dataset/cells.h"

namespace nearglow {

const std::vector<std::string>& column_names(const Source& source) {
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) return (*dataset)->table->names();
  if (const auto* loan = std::get_if<Loan>(&source)) return loan->columns;
  return std::get<SceneChoice>(source).columns();
}

std::vector<std::string> axis_names(const Source& source) {
  std::vector<std::string> names;
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) {
    for (const std::size_t column : (*dataset)->axes) {
      names.push_back((*dataset)->table->names()[column]);
    }
  } else {
    const auto* loan = std::get_if<Loan>(&source);
    names = column_names(source);
    names.resize(loan != nullptr ? loan->positions.dimensions : std::get<SceneChoice>(source).dimensions());
  }
  return names;
}

Cell cell_of(double coordinate, NumberType type) {
  return type == NumberType::float32 ? Cell(to_float(coordinate)) : Cell(coordinate);
}

std::vector<Cell> record_of(const Cloud& cloud, Row row, const Point& position) {
  if (const Dataset* dataset = cloud.dataset()) return dataset->table->record(row);
  std::vector<Cell> cells(cloud.dimensions());
  for (int axis = 0; axis < cloud.dimensions(); ++axis) {
    cells[axis] = cell_of(position[axis], cloud.points().info().type);
  }
  if (const ExtraColumn extra = cloud.extra_column(row, 1)) extra(row, {&cells.emplace_back(), 1});
  return cells;
}

std::vector<Cell> cells_of(const Cloud& cloud, Row row, const Point& position,
                           std::span<const std::size_t> columns) {
  if (const Dataset* dataset = cloud.dataset()) return cells_in(*dataset->table, columns, {&row, 1});
  const std::vector<Cell> record = record_of(cloud, row, position);
  std::vector<Cell> cells(columns.size());
  std::ranges::transform(columns, cells.begin(), [&](std::size_t column) { return record.at(column); });
  return cells;
}

std::string format_measure(double value) {
  return std::abs(value) >= 1e5 && std::abs(value) < 1e12 ? fmt::format("{:.0f}", value)
                                                          : fmt::format("{:.5g}", value);
}

std::string format_coordinate(double value, NumberType type) {
  return type == NumberType::float32 ? fmt::to_string(to_float(value)) : fmt::to_string(value);
}

std::string format_cell(const Cell& cell) {
  return printable(text_of(cell));
}

}  // namespace nearglow
