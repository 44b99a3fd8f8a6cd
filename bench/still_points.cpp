#include "bench/still_points.h"

#include "core/search.h"

namespace nearglow::bench {

std::unique_ptr<SceneArray> still_points(Engine& engine, const SceneChoice& choice) {
  auto points = engine.allocate(choice.count, choice.dimensions());
  points->move(choice.at(0), {});
  return points;
}

Picks::Picks(PointSet& unsorted, std::size_t count) {
  for (Row i = 0; i < count; ++i) {
    places_.emplace_back(unit_fraction(random_bits(7, 2 * i)), unit_fraction(random_bits(7, 2 * i + 1)), 0);
    rows_.push_back(Search({places_.back()}).run(unsorted).value());
  }
}

Contender Picks::in_turn(const std::string& name, PointSet& points) const {
  return {name, [this, name, &points, turn = std::size_t{0}]() mutable {
            turn = (turn + 1) % places_.size();
            require_answer(name, Search({places_[turn]}).run(points).value(), rows_[turn]);
          }};
}

}  // namespace nearglow::bench
