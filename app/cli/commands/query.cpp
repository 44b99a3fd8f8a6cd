#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "app/workspace/format.h"
#include "app/workspace/json.h"
#include "core/neighbours.h"
#include "core/text.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

double coordinate_in(const std::string& text, const SourceInfo& source, int axis) {
  const std::optional<ParsedTime> time = parse_time(text);
  if (!time) return parse_numbers(text, "").at(0);
  const std::optional<TimeType> type = source.axis_info(axis).time;
  if (!type)
    throw UsageError(
        fmt::format("--at: {} is a time, and {} holds none", text, excerpt(source.axis_name(axis))));
  return type->unit.ticks_at(time->instant).rounded;
}

/// A place with no position gets an answer too, so that the answers line up with the rows of --from.
std::vector<Point> places_of(const Options& options, Workspace& workspace) {
  const Cloud& cloud = workspace.cloud();
  const int dimensions = cloud.info().dimensions();
  std::vector<Point> places;
  for (const std::vector<std::string>& place : options.places) {
    if (std::ssize(place) != dimensions) {
      throw UsageError(
          fmt::format("{} is {}D, so --at needs {} numbers", cloud.info().name, dimensions, dimensions));
    }
    places.emplace_back(0.0);
    for (int axis = 0; axis < dimensions; ++axis) {
      places.back()[axis] = coordinate_in(place[axis], cloud.info(), axis);
    }
  }
  if (!options.places_file) return places;

  const SharedSource file =
      read_source(workspace, {options.places_file, {.likely_axes = cloud.info().axis_names()}});
  const Positions& positions = *file->info().positions;
  if (positions.dimensions != dimensions) {
    throw Error(fmt::format("{}: its places are {}D, and the points of {} are {}D", file->info().path,
                            positions.dimensions, cloud.info().name, dimensions));
  }
  for (Row row = 0; row < positions.count; ++row) {
    places.push_back(point_at(positions, row));
  }
  // The two files may count their times in different units.
  for (int axis = 0; axis < dimensions; ++axis) {
    const std::optional<TimeType> from = file->info().axis_info(axis).time;
    const std::optional<TimeType> to = cloud.info().axis_info(axis).time;
    if (!from || !to || from->unit == to->unit) continue;
    for (Point& place : places) {
      place[axis] = to->unit.ticks_at(from->unit.seconds_at(place[axis]));
    }
  }
  return places;
}

void print_miss(std::size_t query, bool json) {
  if (!json) return print_line(fmt::format("query {}: none", query));
  print_line(ascii_json({{"query", query},
                         {"row", nullptr},
                         {"distance", nullptr},
                         {"position", nullptr},
                         {"fields", nullptr}}));
}

void print_hit(std::size_t query, const Neighbour& hit, const Cloud& cloud, bool json) {
  const auto& [row, position, distance] = hit;
  if (json) {
    return print_line(ascii_json({{"query", query},
                                  {"row", row},
                                  {"distance", distance},
                                  {"position", to_json(position, cloud.info().dimensions())},
                                  {"fields", fields_of(cloud, row, position)}}));
  }
  const std::vector<std::string>& names = cloud.info().columns;
  const std::vector<Cell> cells = cloud.record(row, position);
  print_line(fmt::format("query {}: row {} at distance {:.7g}", query, row, distance));
  for (std::size_t column = 0; column < names.size(); ++column) {
    print_line(fmt::format("  {}: {}", printable(names[column]), format_cell(cells[column])));
  }
}

std::vector<Neighbour> hits_at(const Point& place, PointSet& points, const Options& options) {
  if (!is_finite(place)) return {};
  if (options.radius) return neighbours_within(points, place, *options.radius);
  return nearest_points(points, place, options.k.value_or(1));
}

/// Sorting costs about as much as a hundred whole scans on either engine, and a search for several points
/// takes several scans.
bool tiles_would_pay(std::size_t places, const Cloud& cloud, const Options& options) {
  const std::size_t scans_each = options.k > 1U ? 4 : 1;
  const Row few_rows = cloud.engine().backend() == Backend::cuda ? 3'000'000 : 5'000;
  return places * scans_each >= 100 && cloud.info().rows > few_rows;
}

}  // namespace

void run_query(const Options& options, Workspace& workspace) {
  if (options.source.file == "-" && options.places_file == "-") {
    throw UsageError("standard input cannot hold both the points and the places");
  }
  open(workspace, options.source, options.view.rows);
  finish_jobs(workspace.jobs);
  tell_idle_flags(options, workspace.cloud().info());
  const Cloud& cloud = workspace.cloud();
  const std::vector<Point> places = places_of(options, workspace);
  if (tiles_would_pay(places.size(), cloud, options))
    cloud.points().build_index(workspace.view.extent().robust_bounds, HUGE_VAL);
  for (std::size_t query = 0; query < places.size(); ++query) {
    const std::vector<Neighbour> hits = hits_at(places[query], cloud.points(), options);
    if (hits.empty()) print_miss(query, options.json);
    for (const Neighbour& hit : hits) {
      print_hit(query, hit, cloud, options.json);
    }
  }
}

}  // namespace nearglow
