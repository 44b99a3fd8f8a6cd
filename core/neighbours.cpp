#include "core/neighbours.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/search.h"

namespace nearglow {
namespace {

double distance_at(Key key) {
  return std::sqrt(std::bit_cast<double>(std::uint64_t{key} << 32));
}

/// Guesses how far to look for a few times `k` points, as if they were evenly spread near the probe.
class ReachGuess {
 public:
  ReachGuess(PointSet& points, const Distance<double>& metric, Key nearest, std::size_t k)
      : nearest_(distance_at(nearest)),
        wanted_(3.0 * static_cast<double>(k)),
        power_(1.0 / points.info().dimensions) {
    const Row rows = points.info().count;
    std::vector<Key> keys;
    for (const Point& point : points.points_at(reach_rows(rows))) {
      keys.push_back(points.info().dimensions == 3 ? metric(point) : metric(glm::dvec2(point)));
    }
    std::ranges::sort(keys);
    beyond_ = distance_at(keys[1]);
    correct(static_cast<double>(rows));
  }

  Key key() const { return key_of((nearest_ + beyond_) * (nearest_ + beyond_)); }

  /// The last guess took in this many points.
  void correct(double count) { beyond_ *= std::pow(wanted_ / count, power_); }

 private:
  double nearest_;
  double wanted_;
  double power_;
  double beyond_ = 0;
};

/// Returns every candidate up to some limit, sorted: at least `k` of them, if that many exist.
///
/// It looks for a key that admits `k` but not many times more, by a few guesses and then by bisection. If too
/// many points tie on one key, it then bisects on the row.
std::vector<Candidate> best_candidates(PointSet& points, const Distance<double>& metric, std::size_t k) {
  const Candidate nearest = points.pick(metric);
  if (!nearest || k == 0) return {};
  const std::size_t most = 8 * k + 2048;
  const Row rows = points.info().count;
  std::vector<Candidate> found;
  const auto suits = [&](Candidate limit) {
    found = points.collect(metric, limit, most);
    std::sort(found.begin(), found.end());
    return found.size() >= k && found.size() < most;
  };

  constexpr int most_guesses = 6;
  ReachGuess guess(points, metric, nearest.key, k);
  Key low = nearest.key;
  Key high = no_key - 1;
  for (int step = 0; low < high; ++step) {
    // A filter may have left fewer than `k` points anywhere.
    const bool tries_all = step == most_guesses && high == no_key - 1;
    const Key key = tries_all             ? high
                    : step < most_guesses ? std::clamp(guess.key(), low, high - 1)
                                          : std::midpoint(low, high);
    if (suits({key, rows}) || (tries_all && found.size() < k)) return found;
    if (found.size() < k) {
      low = key + 1;
      guess.correct(std::ldexp(static_cast<double>(found.size()), -step));
    } else {
      high = found[k - 1].key;
      guess.correct(std::ldexp(static_cast<double>(most), 1 + step));
    }
  }
  for (Row first = 0, last = rows, row = rows; !suits({high, row}) && first < last;
       row = std::midpoint(first, last)) {
    if (found.size() == most) {
      last = found[k - 1].key == high ? found[k - 1].row : 0;
    } else {
      first = std::min(row + 1, last);
    }
  }
  return found;
}

/// The `k` smallest keys, with the last of them at its place, and all others that rounding may have put
/// behind the last of them.
std::vector<Candidate> contenders_for(PointSet& points, const Distance<double>& metric, std::size_t k) {
  std::vector<Candidate> best = best_candidates(points, metric, k);
  if (k == 0 || best.size() < k) return best;
  const Candidate limit{best[k - 1].key + 1, points.info().count};
  if (best.back() > limit) {
    std::erase_if(best, [&](Candidate one) { return one > limit; });
    return best;
  }
  std::vector<Candidate> all = points.collect(metric, limit, k + Search::most_ties);
  if (all.size() == k + Search::most_ties) {
    best.resize(k);  // Which others it has is a matter of chance.
    return best;
  }
  std::nth_element(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(k - 1), all.end());
  return all;
}

/// The nearest `most` of the candidates.
std::vector<Neighbour> measured(PointSet& points, const Probe& probe,
                                const std::vector<Candidate>& candidates, std::size_t most = SIZE_MAX) {
  std::vector<Row> rows(candidates.size());
  std::ranges::transform(candidates, rows.begin(), &Candidate::row);
  const std::vector<Point> positions = points.points_at(rows);
  std::vector<Neighbour> neighbours;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    neighbours.push_back(
        {rows[i], positions[i],
         distance_between((positions[i] - probe.origin) * probe.scale, probe.origin_low * probe.scale)});
  }
  const auto order = [](const Neighbour& one) { return std::tie(one.distance, one.row); };
  if (most < neighbours.size()) {
    std::ranges::nth_element(neighbours, neighbours.begin() + static_cast<std::ptrdiff_t>(most), {}, order);
    neighbours.resize(most);
  }
  std::ranges::sort(neighbours, {}, order);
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
  std::vector<Neighbour> neighbours = measured(points, probe, found, 2 * k);  // Two scales may find one row.
  const auto same_row = [](const Neighbour& a, const Neighbour& b) { return a.row == b.row; };
  neighbours.erase(std::unique(neighbours.begin(), neighbours.end(), same_row), neighbours.end());
  neighbours.resize(std::min(neighbours.size(), k));
  return neighbours;
}

std::vector<Neighbour> nearest_points(PointSet& points, const Point& place, std::size_t k) {
  std::vector<Neighbour> nearest =
      measured(points, {place}, Search({place}).contenders(points), std::min<std::size_t>(k, 1));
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
