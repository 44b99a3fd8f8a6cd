#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "app/workspace/comparing.h"
#include "app/workspace/format.h"
#include "app/workspace/json.h"
#include "core/neighbours.h"
#include "core/text.h"
#include "dataset/number.h"
#include "packed/packed_set.h"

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
PointArray places_of(const Options& options, const Cloud& cloud) {
  if (options.places_file) {
    Progress unwatched;
    Dataset file = load_like(*options.places_file, {}, cloud.records(/*most_copied=*/1), cloud.info().name,
                             "", unwatched);
    std::ranges::for_each(file.notes, tell_user);
    return std::move(file.points);
  }
  const int dimensions = cloud.info().dimensions();
  PointArray places(options.places.size(), dimensions, NumberType::float64);
  auto next = places.coordinates<double>().begin();
  for (const std::vector<std::string>& place : options.places) {
    if (std::ssize(place) != dimensions) {
      throw UsageError(
          fmt::format("{} is {}D, so --at needs {} numbers", cloud.info().name, dimensions, dimensions));
    }
    for (int axis = 0; axis < dimensions; ++axis) {
      *next++ = coordinate_in(place[axis], cloud.info(), axis);
    }
  }
  return places;
}

/// Prints the answer for one place after another.
struct AnswerPrinter {
  const Cloud& cloud;
  std::vector<std::size_t> columns;
  bool json;

  void print(Row query, const std::vector<Neighbour>& hits) const {
    if (hits.empty()) print_miss(query);
    for (const Neighbour& hit : hits) {
      print_hit(query, hit);
    }
  }

  void print_miss(Row query) const {
    if (!json) return print_line(fmt::format("query {}: none", query));
    print_line(ascii_json({{"query", query},
                           {"row", nullptr},
                           {"distance", nullptr},
                           {"position", nullptr},
                           {"fields", nullptr}}));
  }

  void print_hit(Row query, const Neighbour& hit) const {
    const auto& [row, position, distance] = hit;
    if (json) {
      return print_line(ascii_json({{"query", query},
                                    {"row", row},
                                    {"distance", distance},
                                    {"position", to_json(position, cloud.info().dimensions())},
                                    {"fields", fields_of(cloud, row, position, columns)}}));
    }
    const std::vector<std::string>& names = cloud.info().columns;
    const std::vector<Cell> cells = cloud.cells(row, position, columns);
    print_line(fmt::format("query {}: row {} at distance {:.7g}", query, row, distance));
    for (std::size_t slot = 0; slot < columns.size(); ++slot) {
      print_line(fmt::format("  {}: {}", printable(names[columns[slot]]), format_cell(cells[slot])));
    }
  }
};

std::vector<Neighbour> hits_at(const Point& place, PointSet& points, const Options& options) {
  if (!is_finite(place)) return {};
  if (options.radius) return neighbours_within(points, place, *options.radius);
  return nearest_points(points, place, options.k.value_or(1));
}

/// A search for several points takes several scans.
Row scans_for(Row places, const Options& options) {
  return places * (options.k > 1U ? 4 : 1);
}

/// Answers through an index, in batches of a bounded number of hits. `answered` counts the places that are
/// printed.
void answer_all(NeighbourIndex& index, const Positions& points, const Positions& places,
                const AnswerPrinter& printer, const Options& options, Row& answered) {
  constexpr Row batch_hits = 4 << 20;
  Progress progress;
  const ProgressRange unwatched(progress);
  const Row k = std::min(options.k.value_or(1), points.count);
  std::vector<Row> counts(places.count, k);
  if (options.radius) index.search(places, NeighbourQuery::count(*options.radius, counts.data()), unwatched);
  for (Row first = 0, last = 0; first < places.count; first = last) {
    std::vector<Row> offsets{0};
    while (last < places.count && offsets.back() < batch_hits) {
      offsets.push_back(offsets.back() + counts[last++]);
    }
    Buffer<double> distances(offsets.back(), "the answers");
    Buffer<Row> rows(offsets.back(), "the answers");
    const HitArrays arrays{distances.data(), rows.data()};
    index.search(places.slice(first, last - first),
                 options.radius ? NeighbourQuery::within(*options.radius, offsets.data(), arrays)
                                : NeighbourQuery::nearest(k, arrays),
                 unwatched);
    for (Row query = first; query < last; ++query) {
      std::vector<Neighbour> hits;
      for (Row i = offsets[query - first]; i < offsets[query - first + 1] && rows[i] < points.count; ++i) {
        hits.push_back({rows[i], point_at(points, rows[i]), distances[i]});
      }
      printer.print(query, hits);
      ++answered;
    }
  }
}

/// Returns how many places it has answered: all, unless memory runs out.
Row answer_by_index(const Positions& places, const Workspace& workspace, const AnswerPrinter& printer,
                    const Options& options) {
  const Cloud& cloud = workspace.cloud();
  Row answered = 0;
  try {
    Progress unwatched;
    PointArray generated;
    if (cloud.info().is_generated()) generated = cloud.points().gather(RowRange{0, cloud.info().rows});
    if (cloud.info().packed) generated = cloud.info().packed->unpacked();
    const Positions points = cloud.info().positions.value_or(generated.positions());
    const auto index =
        cloud.engine().index(points, workspace.rows().on_show().rows.get(), ProgressRange(unwatched));
    answer_all(*index, points, places, printer, options, answered);
  } catch (const OutOfMemory&) {
    return answered;
  }
  return places.count;
}

}  // namespace

void run_query(const Options& options, Workspace& workspace) {
  if (options.source.file && options.source.file->is_standard_input() && options.places_file == "-") {
    throw UsageError("standard input cannot hold both the points and the places");
  }
  ViewSpec view = options.view;
  view.rows = without_looks(view.rows);
  open(workspace, options.source, view);
  finish_jobs(workspace.jobs);
  tell_idle_flags(options, workspace.cloud().info());
  const Cloud& cloud = workspace.cloud();
  const PointArray given = places_of(options, cloud);
  const Positions places = given.positions();
  // Tiles are sorted where the points lie, and take less memory. An index repays its copy only for many
  // places.
  constexpr Row least_sorted_scans = 100;  // About what sorting costs, on either engine.
  constexpr Row most_points_per_scan = 20'000;
  const Row rows = cloud.info().rows;
  constexpr Row index_bytes_per_row = 80;
  const bool has_room =
      !cloud.info().packed || rows * index_bytes_per_row <= workspace.engines.budgets().host_bytes;
  const bool uses_index =
      has_room && rows <= NeighbourIndex::most_rows &&
      scans_for(places.count, options) >= std::max(least_sorted_scans, rows / most_points_per_scan);
  const AnswerPrinter printer{cloud, record_columns(cloud, workspace.rows(), options.view.rows.color.column),
                              options.json};
  const Row answered = uses_index ? answer_by_index(places, workspace, printer, options) : 0;
  if (scans_for(places.count - answered, options) >= least_sorted_scans)
    cloud.points().build_index(workspace.view.extent().robust_bounds, HUGE_VAL);
  for (Row query = answered; query < places.count; ++query) {
    printer.print(query, hits_at(point_at(places, query), cloud.points(), options));
  }
}

}  // namespace nearglow
