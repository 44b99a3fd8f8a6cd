#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "app/cli/terminal.h"
#include "app/workspace/describe.h"
#include "app/workspace/json.h"
#include "core/text.h"

namespace nearglow {
namespace {

struct Summary {
  std::string name;
  std::string format;
  Positions positions;  ///< Only their count, dimensions and type still hold.
  Bounds bounds;
};

/// A part at a time, since the host may have no room for all.
Bounds gathered_bounds(PointSet& points) {
  constexpr Row part_rows = 1 << 24;
  const Row count = points.info().count;
  Bounds bounds;
  for (Row first = 0; first < count; first += part_rows) {
    bounds.add(bounds_of(points.gather(RowRange{first, std::min(part_rows, count - first)}).positions()));
  }
  return bounds;
}

Summary summarise(const Source& source, const Options& options, Engines& engines) {
  if (const auto* dataset = std::get_if<SharedDataset>(&source)) {
    return {(*dataset)->name, (*dataset)->format, (*dataset)->points.positions(), (*dataset)->bounds};
  }
  const Cloud cloud(engines.preferred(), source, options.scene_seconds);
  return {cloud.name(),
          "scene",
          {.count = cloud.rows(), .dimensions = cloud.dimensions()},
          gathered_bounds(cloud.points())};
}

}  // namespace

void run_info(const Options& options, Engines& engines) {
  const Source source = open_source(options);
  const auto [name, format, positions, bounds] = summarise(source, options, engines);
  const std::vector<std::string> axes = axis_names(source);
  const std::vector<std::string>& columns = column_names(source);
  const char* precision = positions.type == NumberType::float32 ? "float32" : "float64";

  if (options.json) {
    return print_json({{"source", name},
                       {"format", format},
                       {"rows", positions.count},
                       {"points", bounds.points},
                       {"dimensions", positions.dimensions},
                       {"precision", precision},
                       {"min", to_json(bounds.min, positions.dimensions)},
                       {"max", to_json(bounds.max, positions.dimensions)},
                       {"axes", axes},
                       {"columns", columns}});
  }
  const auto print = [](std::string_view label, const std::string& value) {
    print_line(fmt::format("{:<8} {}", label, printable(value)));
  };
  print("source", fmt::format("{} ({})", name, format));
  print("rows", format_count(positions.count));
  print("points", fmt::format("{} ({}D, {})", format_count(bounds.points), positions.dimensions, precision));
  for (int axis = 0; axis < positions.dimensions; ++axis) {
    print(std::string_view("xyz").substr(axis, 1),
          fmt::format("{}, from {} to {}", axes[axis], format_coordinate(bounds.min[axis], positions.type),
                      format_coordinate(bounds.max[axis], positions.type)));
  }
  print("columns", fmt::to_string(fmt::join(columns, ", ")));
}

}  // namespace nearglow
