#include "app/describe.h"

#include <fmt/format.h>

#include "core/text.h"

namespace nearglow {

std::vector<std::string> column_names(const Source& source) {
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) return (*dataset)->table->names();
  return axis_names(source);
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

std::string format_coordinate(double value, NumberType type) {
  return type == NumberType::float32 ? fmt::to_string(to_float(value)) : fmt::to_string(value);
}

std::string format_cell(const Cell& cell) {
  const auto format = []<class Value>(const Value& value) -> std::string {
    if constexpr (std::is_same_v<Value, std::monostate>) {
      return "";
    } else if constexpr (std::is_same_v<Value, std::string>) {
      return printable(value);
    } else {
      return fmt::to_string(value);
    }
  };
  return std::visit(format, cell);
}

}  // namespace nearglow
