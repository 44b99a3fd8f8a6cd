#include "api/boundary.h"
#include "api/engine_cache.h"
#include "core/neighbours.h"

using namespace nearglow;

struct nearglow_searcher {  // NOLINT(readability-identifier-naming): the C interface names it.
  EngineCache engines;
};

nearglow_status nearglow_searcher_create(nearglow_searcher** searcher) {
  return guarded([&] {
    require(searcher != nullptr, "searcher must not be NULL");
    *searcher = new nearglow_searcher;
  });
}

void nearglow_searcher_destroy(nearglow_searcher* searcher) {
  delete searcher;
}

nearglow_status nearglow_nearest(nearglow_searcher* searcher, const nearglow_points* points,
                                 const double* place, uint64_t k, nearglow_hit* hits, uint64_t* found) {
  return guarded([&] {
    require(searcher != nullptr && place != nullptr && hits != nullptr && found != nullptr,
            "searcher, place, hits and found must not be NULL");
    require(k > 0, "k must be 1 or more");
    const BorrowedPoints callers(points);
    const Point target(place[0], place[1], callers.positions.dimensions == 3 ? place[2] : 0);
    require(is_finite(target), "the place must be finite");
    std::vector<Neighbour> nearest;
    if (callers.positions.count > 0) {
      const auto& [context, engine, in_use] = *searcher->engines.engine_for(callers.gpu);
      const BorrowedContext::Scope scope(context);
      engine->wait_for_stream(callers.stream);
      nearest = nearest_points(*engine->load(callers.positions), target, k);
    }
    std::ranges::transform(nearest, hits, [](const Neighbour& one) {
      return nearglow_hit{one.row, one.distance};
    });
    *found = nearest.size();
  });
}
