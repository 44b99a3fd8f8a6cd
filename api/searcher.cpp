#include <list>

#include "api/boundary.h"
#include "core/neighbours.h"
#include "cpu/cpu_engine.h"
#include "cuda/cuda_engine.h"

using namespace nearglow;

/// The CPU engine, or a CUDA engine in one of the caller's contexts.
struct CachedEngine {
  explicit CachedEngine(const std::optional<GpuContext>& gpu) {
    if (gpu) context.emplace(*gpu);
    const BorrowedContext::Scope scope(context);
    engine = gpu ? make_cuda_engine() : make_cpu_engine();
  }
  CachedEngine(const CachedEngine&) = delete;
  CachedEngine& operator=(const CachedEngine&) = delete;
  ~CachedEngine() {
    const BorrowedContext::Scope scope(context);
    engine.reset();
  }

  std::optional<BorrowedContext> context;
  std::unique_ptr<Engine> engine;
};

struct nearglow_searcher {  // NOLINT(readability-identifier-naming): the C interface names it.
  CachedEngine& engine_for(const std::optional<GpuContext>& gpu) {
    if (gpu)
      engines.remove_if([](const CachedEngine& one) { return one.context && !one.context->is_alive(); });
    const auto found = std::ranges::find_if(
        engines, [&](const CachedEngine& one) { return one.context ? one.context->context() == gpu : !gpu; });
    return found != engines.end() ? *found : engines.emplace_back(gpu);
  }

  std::list<CachedEngine> engines;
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
      const auto& [context, engine] = searcher->engine_for(callers.gpu);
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
