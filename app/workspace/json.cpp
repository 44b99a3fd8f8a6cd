#include "app/workspace/json.h"

#include "core/text.h"
#include "dataset/cells.h"

namespace nearglow {

Json to_json(const Point& point, int dimensions) {
  return dimensions == 2 ? Json{point.x, point.y} : Json{point.x, point.y, point.z};
}

Json fields_of(const std::vector<std::string>& names, std::span<const std::size_t> columns,
               std::span<const Cell> cells) {
  const auto convert = []<class Value>(const Value& value) -> Json {
    if constexpr (std::is_same_v<Value, std::monostate>) {
      return nullptr;
    } else {
      return value;
    }
  };
  // The names are unique, so appending avoids a linear search for each.
  Json::object_t fields;
  for (std::size_t slot = 0; slot < columns.size(); ++slot) {
    fields.emplace_back(names[columns[slot]], std::visit(convert, cells[slot]));
  }
  return fields;
}

Json fields_of(const Cloud& cloud, Row row, const Point& position, std::span<const std::size_t> columns) {
  const std::shared_ptr<const Table>& table = cloud.info().records.table;
  return fields_of(cloud.info().columns, columns,
                   table ? cells_in(*table, columns, {&row, 1}) : cloud.cells(row, position, columns));
}

std::string ascii_json(const Json& object) {
  return object.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string readable_json(const Json& object) {
  const std::string text = object.dump(-1, ' ', false, Json::error_handler_t::replace);
  return printable(text) == text ? text : ascii_json(object);
}

}  // namespace nearglow
