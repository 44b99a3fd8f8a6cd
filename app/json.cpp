#include "app/json.h"

#include "app/terminal.h"

namespace nearglow {

Json to_json(const Point& point, int dimensions) {
  return dimensions == 2 ? Json{point.x, point.y} : Json{point.x, point.y, point.z};
}

void print_json(const Json& object) {
  print_line(object.dump(-1, ' ', true, Json::error_handler_t::replace));
}

}  // namespace nearglow
