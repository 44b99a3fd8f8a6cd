#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "app/workspace/format.h"
#include "app/workspace/json.h"
#include "core/neighbours.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// A place with no position gets an answer too, so that the answers line up with the rows of --from.
std::vector<Point> places_of(const Options& options, Workspace& workspace) {
  const Cloud& cloud = workspace.cloud();
  const int dimensions = cloud.info().dimensions();
  std::vector<Point> places;
  for (const std::vector<double>& place : options.places) {
    if (std::ssize(place) != dimensions) {
      throw UsageError(
          fmt::format("{} is {}D, so --at needs {} numbers", cloud.info().name, dimensions, dimensions));
    }
    places.emplace_back(place[0], place[1], dimensions == 3 ? place[2] : 0);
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
