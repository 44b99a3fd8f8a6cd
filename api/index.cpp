#include "api/boundary.h"
#include "api/engine_cache.h"

using namespace nearglow;

namespace {

/// Starting an engine takes longer than building an index, so all of a context's indexes share one.
std::shared_ptr<CachedEngine> shared_engine(const std::optional<GpuContext>& gpu) {
  static std::mutex in_use;
  static auto& engines = *new EngineCache;  // Never destroyed: CUDA may have shut down by then.
  const std::scoped_lock lock(in_use);
  return engines.engine_for(gpu);
}

/// The CPU engine serves any number of threads at once.
struct EngineTurn {
  explicit EngineTurn(CachedEngine& shared)
      : lock(shared.context ? std::unique_lock(shared.in_use) : std::unique_lock<std::mutex>()),
        scope(shared.context) {}

  std::unique_lock<std::mutex> lock;
  BorrowedContext::Scope scope;
};

}  // namespace

struct nearglow_index {  // NOLINT(readability-identifier-naming): the C interface names it.
  std::shared_ptr<CachedEngine> shared;
  std::unique_ptr<NeighbourIndex> index;
  Row rows = 0;
  int dimensions = 2;
};

namespace {

void search_index(nearglow_index* index, const nearglow_points* places, const NeighbourQuery& query,
                  bool has_arrays, const volatile int32_t* stop) {
  require(index != nullptr, "index must not be NULL");
  const std::optional<BorrowedContext>& context = index->shared->context;
  require(!context || context->is_alive(), "the index's CUDA context has been destroyed");
  const EngineTurn turn(*index->shared);
  const BorrowedPoints callers(places);  // Memory from a pool now counts as the index's context's.
  if (callers.positions.count == 0) return;
  require(has_arrays, "the arrays of answers and offsets must not be NULL");
  require(callers.positions.count <= NeighbourIndex::most_rows, "there must be fewer than 2^32 - 64 places");
  require(query.k <= PTRDIFF_MAX / sizeof(Row) / callers.positions.count, "the answers must fit in memory");
  require(index->rows == 0 || callers.positions.dimensions == index->dimensions,
          "the places must have as many dimensions as the points");
  require(!callers.gpu || (context && context->context() == callers.gpu),
          "the places must be in host memory, or on the index's GPU and in its CUDA context");

  if (callers.gpu) index->shared->engine->wait_for_stream(callers.stream);
  Positions from = callers.positions;
  from.dimensions = index->dimensions;  // No points may have been described as 2D.
  Progress progress(stop);
  index->index->search(from, query, ProgressRange(progress));
}

}  // namespace

nearglow_status nearglow_index_create(const nearglow_points* points, const volatile int32_t* stop,
                                      nearglow_index** index) {
  return guarded([&] {
    require(index != nullptr, "index must not be NULL");
    const BorrowedPoints callers(points);
    Positions positions = callers.positions;
    require(positions.count <= NeighbourIndex::most_rows, "there must be fewer than 2^32 - 64 points");
    if (positions.count == 0) positions = {};
    auto made = std::make_unique<nearglow_index>(
        nearglow_index{shared_engine(callers.gpu), nullptr, positions.count, positions.dimensions});
    const EngineTurn turn(*made->shared);
    made->shared->engine->wait_for_stream(callers.stream);
    Progress progress(stop);
    made->index = made->shared->engine->index(positions, nullptr, ProgressRange(progress));
    *index = made.release();
  });
}

void nearglow_index_destroy(nearglow_index* index) {
  if (index == nullptr) return;
  const std::shared_ptr<CachedEngine> shared = index->shared;
  const EngineTurn turn(*shared);
  delete index;
}

nearglow_status nearglow_index_query(nearglow_index* index, const nearglow_points* places, uint64_t k,
                                     double below, double* distances, uint64_t* rows,
                                     const volatile int32_t* stop) {
  return guarded([&] {
    require(k > 0, "k must be 1 or more");
    require(!std::isnan(below), "the upper bound on distances must not be NaN");
    search_index(index, places, NeighbourQuery::nearest(k, {distances, rows}, below),
                 distances != nullptr && rows != nullptr, stop);
  });
}

nearglow_status nearglow_index_count(nearglow_index* index, const nearglow_points* places, double radius,
                                     uint64_t* counts, const volatile int32_t* stop) {
  return guarded([&] {
    require(radius >= 0, "radius must be 0 or more");
    search_index(index, places, NeighbourQuery::count(radius, counts), counts != nullptr, stop);
  });
}

nearglow_status nearglow_index_within(nearglow_index* index, const nearglow_points* places, double radius,
                                      const uint64_t* offsets, double* distances, uint64_t* rows,
                                      const volatile int32_t* stop) {
  return guarded([&] {
    require(radius >= 0, "radius must be 0 or more");
    search_index(index, places, NeighbourQuery::within(radius, offsets, {distances, rows}),
                 offsets != nullptr && distances != nullptr && rows != nullptr, stop);
  });
}
