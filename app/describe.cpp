#include "app/describe.h"

#include <fmt/format.h>

#include "core/text.h"
#include "io/cells.h"

namespace nearglow {

const std::vector<std::string>& column_names(const Source& source) {
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) return (*dataset)->table->names();
  static const std::array<std::vector<std::string>, 2> axes{{{"x", "y"}, {"x", "y", "z"}}};
  return axes.at(std::get<SceneChoice>(source).dimensions() - 2);
}

std::vector<std::string> axis_names(const Source& source) {
  std::vector<std::string> names;
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) {
    for (const std::size_t column : (*dataset)->axes) {
      names.push_back((*dataset)->table->names()[column]);
    }
  } else {
    names = {"x", "y", "z"};
    names.resize(std::get<SceneChoice>(source).dimensions());
  }
  return names;
}

std::vector<Cell> record_of(const Source& source, Row row, const Point& position) {
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) return (*dataset)->table->record(row);
  std::vector<Cell> cells{to_float(position.x), to_float(position.y), to_float(position.z)};
  cells.resize(std::get<SceneChoice>(source).dimensions());
  return cells;
}

std::vector<Cell> cells_of(const Source& source, Row row, const Point& position,
                           std::span<const std::size_t> columns) {
  if (const auto* dataset = std::get_if<SharedDataset>(&source))
    return cells_in(*(*dataset)->table, columns, {&row, 1});
  const std::vector<Cell> record = record_of(source, row, position);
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
