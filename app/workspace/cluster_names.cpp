#include "app/workspace/cluster_names.h"

#include <algorithm>

#include "packed/levels.h"

namespace nearglow {
namespace {

constexpr std::size_t sampled_rows = 200;

/// Fewer are seldom packed, and are quick to search if they are.
constexpr Row least_packed_rows = 10'000'000;

/// The index of the position that has half of the others nearest to it. Empty if none is finite.
std::optional<std::size_t> densest(std::span<const Point> positions, const Point& scale) {
  std::optional<std::pair<double, std::size_t>> best;
  std::vector<double> squares;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    squares.clear();
    for (const Point& other : positions) {
      if (const Point step = (other - positions[i]) * scale; is_finite(step))
        squares.push_back(glm::dot(step, step));
    }
    if (squares.empty()) continue;
    const auto reach = squares.begin() + std::ssize(squares) / 2;
    std::nth_element(squares.begin(), reach, squares.end());
    if (!best || *reach < best->first) best = {*reach, i};
  }
  return best ? std::optional(best->second) : std::nullopt;
}

/// The index of the position that is farther from the one at `centre` than nine in ten are.
std::size_t edge_of(std::span<const Point> positions, std::size_t centre, const Point& scale) {
  std::vector<std::pair<double, std::size_t>> squares;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (const Point step = (positions[i] - positions[centre]) * scale; is_finite(step))
      squares.emplace_back(glm::dot(step, step), i);
  }
  std::ranges::sort(squares);
  return squares.at(squares.size() * 9 / 10).second;
}

/// Names, with a sample of each one's rows.
class SampledNames {
 public:
  explicit SampledNames(Row rows) : may_be_packed_(rows >= least_packed_rows) {}

  void add(ClusterName name, std::vector<Row> sample) {
    // Finding a packed row takes a search of its level, and the coarse levels are small. The count decides,
    // so that the names lie in the same places however the points are stored.
    const auto is_fine = [](Row row) { return level_of_row(row) == lod_levels - 1; };
    constexpr std::ptrdiff_t enough = 3;
    if (may_be_packed_ && std::ranges::count_if(sample, std::not_fn(is_fine)) >= enough)
      std::erase_if(sample, is_fine);
    names_.push_back(std::move(name));
    rows_.insert(rows_.end(), sample.begin(), sample.end());
    starts_.push_back(rows_.size());
  }

  /// Those that have a row with a position, each on its densest one.
  std::vector<ClusterName> anchored(PointSet& points, const Extent& extent) const {
    if (rows_.empty()) return {};
    const Point size = extent.robust_bounds.half_size();
    const Point scale = 1.0 / glm::mix(Point(1), size, glm::greaterThan(size, Point(0)));
    const std::vector<Point> positions = points.points_at(rows_);
    std::vector<std::optional<ClusterName>> placed(names_.size());
    Progress unwatched;
    in_parallel(names_.size(), 1, ProgressRange(unwatched), [&](std::size_t name, std::size_t) {
      const std::size_t start = starts_[name];
      const auto sample = std::span(positions).subspan(start, starts_[name + 1] - start);
      const std::optional<std::size_t> centre = densest(sample, scale);
      if (!centre) return;
      ClusterName& found = placed[name].emplace(names_[name]);
      found.row = rows_[start + *centre];
      found.edge_row = rows_[start + edge_of(sample, *centre, scale)];
    });
    std::vector<ClusterName> list;
    for (const std::optional<ClusterName>& name : placed) {
      if (name) list.push_back(*name);
    }
    return list;
  }

 private:
  bool may_be_packed_;
  std::vector<ClusterName> names_;
  std::vector<Row> rows_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace

void ClusterNames::update(const Cloud& cloud, const RowState& rows, const Extent& extent,
                          std::optional<bool> wanted) {
  const bool names_categories =
      wanted == true && rows.coloring && rows.coloring->scale == ColorScale::categories;
  const std::shared_ptr<const Coloring> coloring = names_categories ? rows.coloring : nullptr;
  const bool repeats = coloring && coloring->request.column == cloud.annotation_column();
  const SharedAnnotations annotations = wanted == false || repeats ? nullptr : cloud.annotations();
  const SharedRows& among = rows.on_show().rows;

  if (const std::tuple now(coloring, among, annotations); now != listed_for_) {
    SampledNames names(cloud.info().rows);
    if (coloring) {
      const CodeCounts counts = coloring->counts(among.get());
      const auto samples = coloring->sample(sampled_rows, among.get(), counts);
      for (const Category& category : coloring->categories) {
        if (category.code < Coloring::last_code)
          names.add({category.label, category.code, counts.at(category.code)}, samples.at(category.code));
      }
    }
    for (const Annotation& annotation : annotations ? annotations->list() : std::vector<Annotation>()) {
      if (coloring && std::ranges::count(coloring->categories, annotation.name, &Category::label) > 0)
        continue;
      RowSet shown = *annotation.rows;
      if (among) shown.intersect(*among);
      names.add({annotation.name, std::nullopt, annotation.count}, shown.sample(sampled_rows));
    }
    list_ = names.anchored(cloud.points(), extent);
    std::ranges::stable_sort(list_, std::greater(), &ClusterName::count);
    listed_for_ = now;
    placed_revision_.reset();
  }

  if (list_.empty() || placed_revision_ == cloud.points().info().revision) return;
  std::vector<Row> anchors;
  for (const ClusterName& name : list_) {
    anchors.insert(anchors.end(), {name.row, name.edge_row});
  }
  const std::vector<Point> positions = cloud.points().points_at(anchors);
  for (std::size_t i = 0; i < list_.size(); ++i) {
    list_[i].position = positions[2 * i];
    list_[i].edge = positions[2 * i + 1];
  }
  placed_revision_ = cloud.points().info().revision;
}

}  // namespace nearglow
