#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "app/workspace/comparing.h"
#include "app/workspace/format.h"
#include "app/workspace/json.h"
#include "app/workspace/place_search.h"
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

  /// `first` is the number of the first answer's place.
  void print(Row first, const PlaceSearch::Answers& answers) const {
    // A table is asked for many records at once, since each read may wait for a disk or a rank.
    const std::size_t batch_hits = std::max<std::size_t>((16 << 10) / columns.size(), 1);
    std::vector<Line> lines;
    for (const std::vector<Neighbour>& hits : answers) {
      if (hits.empty()) lines.push_back({first});
      for (const Neighbour& hit : hits) {
        lines.push_back({first, &hit});
        if (lines.size() >= batch_hits) print_lines(std::exchange(lines, {}));
      }
      ++first;
    }
    print_lines(lines);
  }

  struct Line {
    Row query;
    const Neighbour* hit = nullptr;  ///< Null if the place has none.
  };

  void print_lines(const std::vector<Line>& lines) const {
    const std::shared_ptr<const Table>& table = cloud.info().records.table;
    std::vector<Row> rows;
    for (const Line& line : lines) {
      if (table && line.hit != nullptr) rows.push_back(line.hit->row);
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    const std::vector<Cell> cells = table ? cells_in(*table, columns, rows) : std::vector<Cell>();
    for (const auto& [query, hit] : lines) {
      if (hit == nullptr) {
        print_miss(query);
      } else if (table) {
        const std::size_t record = std::ranges::lower_bound(rows, hit->row) - rows.begin();
        print_hit(query, *hit, std::span(cells).subspan(record * columns.size(), columns.size()));
      } else {
        print_hit(query, *hit, cloud.cells(hit->row, hit->position, columns));
      }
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

  void print_hit(Row query, const Neighbour& hit, std::span<const Cell> cells) const {
    const std::vector<std::string>& names = cloud.info().columns;
    const auto& [row, position, distance] = hit;
    if (json) {
      return print_line(ascii_json({{"query", query},
                                    {"row", row},
                                    {"distance", distance},
                                    {"position", to_json(position, cloud.info().dimensions())},
                                    {"fields", fields_of(names, columns, cells)}}));
    }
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

/// False if memory runs out.
bool fits_in_memory(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const OutOfMemory&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

/// Answers in batches of a bounded number of hits. Returns how many places it has answered: all, unless
/// memory runs out.
Row answer_by_index(const Positions& places, const Workspace& workspace, const AnswerPrinter& printer,
                    const Options& options) {
  const Cloud& cloud = workspace.cloud();
  // Every rank answers every place.
  const Row batch_hits = (256 << 10) / (cloud.info().shards ? cloud.info().shards.shares()->count() : 1);
  const Row k = std::min(options.k.value_or(1), cloud.info().rows);
  std::optional<PlaceSearch> search;
  std::vector<Row> counts;  // Of the places from `answered` on, as far as they are known.
  Row answered = 0;
  PlaceSearch::Answers answers;
  const auto answer_batch = [&] {
    if (!search) search.emplace(cloud, workspace.rows().on_show().rows);
    if (counts.empty()) {
      const Positions some = places.slice(answered, std::min(batch_hits, places.count - answered));
      counts = options.radius ? search->count(some, *options.radius) : std::vector(some.count, k);
    }
    std::size_t count = 0;
    for (Row hits = 0; count < counts.size() && hits < batch_hits; ++count) {
      hits += counts[count];
    }
    const Positions batch = places.slice(answered, count);
    answers = options.radius ? search->within(batch, *options.radius, std::span(counts).first(count))
                             : search->nearest(batch, k);
  };
  while (answered < places.count && fits_in_memory(answer_batch)) {
    printer.print(answered, answers);
    answered += answers.size();
    counts.erase(counts.begin(), counts.begin() + std::ssize(answers));
    answers = {};
  }
  return answered;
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
  const SourceInfo& share = cloud.info().first_share();
  const bool has_room =
      !share.packed || share.rows * index_bytes_per_row <= workspace.engines.budgets().host_bytes;
  const Row largest_share = cloud.info().shards ? cloud.info().shards.shares()->largest() : rows;
  const bool uses_index =
      has_room && largest_share <= NeighbourIndex::most_rows &&
      scans_for(places.count, options) >= std::max(least_sorted_scans, rows / most_points_per_scan);
  const AnswerPrinter printer{cloud, record_columns(cloud, workspace.rows(), options.view.rows.color.column),
                              options.json};
  const Row answered = uses_index ? answer_by_index(places, workspace, printer, options) : 0;
  if (scans_for(places.count - answered, options) >= least_sorted_scans)
    cloud.points().build_index(workspace.view.extent().robust_bounds, HUGE_VAL);
  for (Row query = answered; query < places.count; ++query) {
    printer.print(query, {hits_at(point_at(places, query), cloud.points(), options)});
  }
}

}  // namespace nearglow
