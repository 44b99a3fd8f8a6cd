#include "core/neighbours.h"

#include <algorithm>
#include <tuple>

#include "core/search.h"

namespace nearglow {
namespace {

/// Returns every candidate up to some limit, sorted: at least `k` of them, if that many exist.
///
/// Bisects on the key for a limit that admits `k` but not many times more. Keys are roughly logarithmic in
/// distance, so a few steps suffice. If too many points tie on one key, it then bisects on the row.
std::vector<Candidate> best_candidates(PointSet& points, const Metric& metric, std::size_t k) {
  const std::size_t most = 4 * k + 1024;
  std::vector<Candidate> found;
  const auto bisect = [&](Row low, Row high, const auto& limit_at) {
    while (true) {
      const Row middle = low + (high - low) / 2;
      found = points.collect(metric, limit_at(middle), most);
      if (low == high || (found.size() >= k && found.size() < most)) return middle;
      if (found.size() < k) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
  };
  const Row rows = points.info().count;
  const Candidate nearest = points.pick(metric);
  if (!nearest) return {};
  const auto key = static_cast<Key>(bisect(nearest.key, no_key - 1, [&](Row limit) {
    return Candidate{static_cast<Key>(limit), rows};
  }));
  if (found.size() == most) bisect(0, rows, [&](Row limit) { return Candidate{key, limit}; });
  std::sort(found.begin(), found.end());
  return found;
}

/// The `k` smallest keys, and all others that rounding may have put behind the last of them.
std::vector<Candidate> contenders_for(PointSet& points, const Metric& metric, std::size_t k) {
  std::vector<Candidate> best = best_candidates(points, metric, k);
  if (k == 0 || best.size() < k) return best;
  const Candidate limit{best[k - 1].key + 1, points.info().count};
  if (best.back() > limit) {
    std::erase_if(best, [&](Candidate one) { return one > limit; });
    return best;
  }
  std::vector<Candidate> all = points.collect(metric, limit, k + Search::most_ties);
  if (all.size() == k + Search::most_ties) return best;
  std::sort(all.begin(), all.end());
  return all;
}

std::vector<Neighbour> measured(PointSet& points, const Probe& probe,
                                const std::vector<Candidate>& candidates) {
  std::vector<Row> rows(candidates.size());
  std::ranges::transform(candidates, rows.begin(), &Candidate::row);
  const std::vector<Point> positions = points.points_at(rows);
  std::vector<Neighbour> neighbours;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    neighbours.push_back(
        {rows[i], positions[i],
         distance_between((positions[i] - probe.origin) * probe.scale, probe.origin_low * probe.scale)});
  }
  std::ranges::sort(neighbours, {}, [](const Neighbour& one) { return std::tie(one.distance, one.row); });
  return neighbours;
}

}  // namespace

std::vector<Neighbour> nearest_neighbours(PointSet& points, const Probe& probe, std::size_t k) {
  k = std::min<Row>(k, points.info().count);
  std::vector<Candidate> found;
  // Squared distances that overflow or underflow float64 lose their order, so retry scaled by a power of two.
  // Each of the three scales is right for one band of distances, so their union holds the true nearest.
  const Point ratios = glm::abs(probe.scale) / std::max(std::abs(probe.scale.x), std::abs(probe.scale.y));
  const auto add_best = [&](double scale) {
    const std::vector<Candidate> best =
        contenders_for(points, Distance<double>({probe.origin, ratios * scale, probe.origin_low}), k);
    found.insert(found.end(), best.begin(), best.end());
  };
  add_best(1);
  if (found.size() < k) {
    add_best(0x1p-600);
  } else if (k > 0 && found[k - 1].key < key_of(std::numeric_limits<double>::min())) {
    add_best(0x1p600);
  }
  std::vector<Neighbour> neighbours = measured(points, probe, found);
  const auto same_row = [](const Neighbour& a, const Neighbour& b) { return a.row == b.row; };
  neighbours.erase(std::unique(neighbours.begin(), neighbours.end(), same_row), neighbours.end());
  neighbours.resize(std::min(neighbours.size(), k));
  return neighbours;
}

std::vector<Neighbour> nearest_points(PointSet& points, const Point& place, std::size_t k) {
  std::vector<Neighbour> nearest = measured(points, {place}, Search({place}).contenders(points));
  nearest.resize(std::min<std::size_t>({nearest.size(), k, 1}));
  if (k < 2 || nearest.empty()) return nearest;
  // Among more ties than can be measured, the two searches could otherwise start with different rows.
  const std::vector<Neighbour> others =
      nearest_other_than(nearest.front().row, points, {place}, std::min<Row>(k, points.info().count) - 1);
  nearest.insert(nearest.end(), others.begin(), others.end());
  return nearest;
}

std::vector<Neighbour> nearest_other_than(Row row, PointSet& points, const Probe& probe, std::size_t k) {
  std::vector<Neighbour> neighbours = nearest_neighbours(points, probe, k + 1);
  std::erase_if(neighbours, [&](const Neighbour& neighbour) { return neighbour.row == row; });
  neighbours.resize(std::min(neighbours.size(), k));
  return neighbours;
}

std::vector<Neighbour> neighbours_within(PointSet& points, const Point& place, double radius) {
  // In units of about the radius, no square that matters can overflow or underflow.
  const double scale = std::ldexp(1.0, -std::clamp(radius > 0 ? std::ilogb(radius) : -1000, -1000, 1000));
  const Distance<double> metric({place, Point(scale)});
  // One extra key allows for rounding. Exact distances filter the result below.
  const Candidate limit{key_of(radius * scale * (radius * scale)) + 1, points.info().count};
  std::vector<Candidate> found;
  for (std::size_t most = 1 << 12; (found = points.collect(metric, limit, most)).size() == most;) {
    most *= 8;
  }
  std::vector<Neighbour> neighbours = measured(points, {place}, found);
  std::erase_if(neighbours, [&](const Neighbour& neighbour) { return neighbour.distance > radius; });
  return neighbours;
}

}  // namespace nearglow
