#include "app/workspace/sharded/sharded_points.h"

#include <numeric>

#include "app/workspace/sharded/cloud_shard.h"
#include "core/rank_calls.h"
#include "core/sharded_rows.h"
#include "dataset/serialization.h"
#include "dataset/sharded_table.h"

namespace nearglow {
namespace {

// The procedures that every rank runs. Rows in their arguments and results are those of the whole set.

using OwnCloud = Shard<CloudShard>;

/// With no `backend`, the rank takes the best that it has.
PointSetInfo load_shard(Rank& rank, OwnCloud shard, Shard<const Source> source,
                        std::optional<Backend> backend, double seconds) {
  Engines& engines = Engines::of_rank();
  Engine& engine = rank.rows.count == 0 ? engines.get(Backend::cpu)
                   : backend            ? engines.get(*backend)
                                        : engines.preferred();
  static std::weak_ptr<PictureMerger> last_merger;
  const auto merger = last_merger.expired() ? std::make_shared<PictureMerger>() : last_merger.lock();
  last_merger = merger;
  shard.keep(std::make_shared<CloudShard>(CloudShard{Cloud(engine, source.get(), seconds), merger}));
  return shard->cloud.points().info();
}

/// False if it was hurried and could not end.
bool run_on_points(PointSet& points, bool is_hurried, const std::function<void()>& work) {
  return is_hurried ? points.without_waiting(work) : (work(), true);
}

Candidate in_whole(Candidate own, const Rank& rank) {
  return own ? Candidate{own.key, rank.rows.first + own.row} : Candidate{};
}

struct PassReply {
  PassResult result{.runner_up = no_key};
  PointSetInfo info;
  bool has_ended = true;
};

PassReply pass_own_rows(Rank& rank, CloudShard& shard, const Pass& pass, bool is_hurried) {
  PointSet& points = shard.cloud.points();
  PassReply reply;
  if (rank.rows.count > 0 && (pass.pick || pass.draw))
    reply.has_ended = run_on_points(points, is_hurried, [&] { reply.result = points.pass(pass); });
  reply.result.best = in_whole(reply.result.best, rank);
  reply.info = points.info();
  return reply;
}

PassReply pick_in_shard(Rank& rank, OwnCloud shard, const Metric& metric, bool wants_runner_up,
                        bool is_hurried) {
  return pass_own_rows(rank, *shard, {.pick = metric, .wants_runner_up = wants_runner_up}, is_hurried);
}

PassReply draw_shard_sprites(Rank& rank, OwnCloud shard, Pass pass, const std::vector<Row>& starts,
                             bool is_hurried) {
  Buffer<Sprite> sprites(rank.number == 0 ? starts.back() : rank.rows.count, "the sprites");
  void* const canvas = std::exchange(pass.draw->canvas.data, sprites.data());
  const PassReply reply = pass_own_rows(rank, *shard, pass, is_hurried);
  rank.all_gather({});
  rank.gather(sprites.data(), sprites.data(), starts, sizeof(Sprite));
  if (rank.number == 0) std::ranges::copy(sprites.span(), static_cast<Sprite*>(canvas));
  return reply;
}

/// Paged points may stop early or run on, so each rank keeps its own place among the LOD slices.
PassReply draw_shard_splats(Rank& rank, OwnCloud own, Pass pass, const PointSetInfo& whole, bool is_hurried) {
  CloudShard& shard = *own;
  const Drawing wanted = *pass.draw;
  const std::span sums =
      shard.merger->sums_for(wanted.projection.pixels(), whole.mode, whole.stacking.layers);
  const auto require_same_mode = [&] {
    if (rank.rows.count > 0 && shard.cloud.points().info().mode != whole.mode)
      throw OutOfMemory("there is no room for the points' colours");
  };
  if (rank.rows.count == 0) std::ranges::fill(sums, std::byte{0});
  if (wanted.lod.first == 0) shard.drawn_to = 0;
  pass.draw->form = Form::sums;
  pass.draw->canvas = {sums.data()};
  pass.draw->lod.first = shard.drawn_to;
  if (shard.drawn_to >= wanted.lod.last) pass.draw.reset();

  require_same_mode();
  PassReply reply = pass_own_rows(rank, shard, pass, is_hurried);
  require_same_mode();
  if (pass.draw) shard.drawn_to = reply.result.drawn.last;
  reply.result.drawn = {pass.draw ? std::min(reply.result.drawn.first, wanted.lod.first) : wanted.lod.first,
                        shard.drawn_to};
  shard.merger->merge(rank, static_cast<Splat*>(wanted.canvas.data));
  return reply;
}

struct Collected {
  std::vector<Candidate> candidates;
  bool has_ended = true;

  template <class Archive>
  void serialize(Archive& archive) {
    transfer(archive, candidates, has_ended);
  }
};

Collected collect_in_shard(Rank& rank, OwnCloud shard, const Metric& metric, Candidate limit,
                           std::size_t most, bool is_hurried) {
  // Rows after the limit's own are within it only with a lower key.
  const bool is_after = limit.row < rank.rows.first;
  if (rank.rows.count == 0 || (is_after && limit.key == 0)) return {};
  const Candidate own_limit =
      is_after ? Candidate{limit.key - 1, rank.rows.count}
               : Candidate{limit.key, std::min(limit.row - rank.rows.first, rank.rows.count)};
  PointSet& points = shard->cloud.points();
  Collected collected;
  collected.has_ended = run_on_points(
      points, is_hurried, [&] { collected.candidates = points.collect(metric, own_limit, most); });
  std::ranges::for_each(collected.candidates, [&](Candidate& found) { found = in_whole(found, rank); });
  return collected;
}

std::vector<Point> positions_in_shard(Rank& rank, OwnCloud shard, const std::vector<Row>& rows) {
  const std::vector<Row> own = rows_in_share(rows, rank.rows);
  return own.empty() ? std::vector<Point>() : shard->cloud.points().points_at(own);
}

SharedRows select_in_section(Rank& /*rank*/, OwnCloud shard, const Section& section) {
  return std::make_shared<const RowSet>(shard->cloud.points().select(section));
}

/// The lasso's own spans are rank 0's.
SharedRows select_in_lasso(Rank& /*rank*/, OwnCloud shard, Lasso lasso,
                           const std::vector<Outline::Edge>& edges,
                           const std::vector<std::uint32_t>& band_starts) {
  lasso.outline_px.edges = edges;
  lasso.outline_px.band_starts = band_starts;
  return std::make_shared<const RowSet>(shard->cloud.points().select(lasso));
}

PointSetInfo restyle_shard(Rank& rank, OwnCloud shard, RowStyle::Look look, Shard<const Coloring> coloring,
                           Shard<const RowSet> kept, Shard<const RowSet> selected,
                           Shard<const RowSet> matched) {
  look.first_row = rank.rows.first;
  shard->cloud.set_style({look, coloring.get(), kept.get(), selected.get(), matched.get()});
  return shard->cloud.points().info();
}

PointSetInfo index_shard(Rank& rank, OwnCloud shard, const Bounds& robust_bounds, double seconds) {
  if (rank.rows.count > 0) shard->cloud.points().build_index(robust_bounds, seconds);
  return shard->cloud.points().info();
}

char drop_shard_index(Rank& /*rank*/, OwnCloud shard) {
  return static_cast<char>(shard->cloud.points().drop_index());
}

/// With no `source`, it keeps its own.
PointSetInfo update_shard(Rank& /*rank*/, OwnCloud shard, Shard<const Source> source, double seconds) {
  source.get() ? shard->cloud.replace_source(source.get(), seconds) : shard->cloud.update(seconds);
  return shard->cloud.points().info();
}

PointSetInfo describe_shard(Rank& /*rank*/, OwnCloud shard) {
  return shard->cloud.points().info();
}

SharedRows placed_in_shard(Rank& /*rank*/, OwnCloud shard) {
  return std::make_shared<const RowSet>(shard->cloud.placed_rows());
}

/// With no `rows`, of all.
Bounds bounds_in_shard(Rank& /*rank*/, OwnCloud shard, Shard<const RowSet> rows) {
  return rows.get() ? shard->cloud.bounds_of(*rows) : shard->cloud.bounds();
}

std::vector<Cell> extra_cells_in_shard(Rank& rank, OwnCloud shard, RowRange rows) {
  const RowRange own = rank.rows.part_of(rows);
  const Cloud& cloud = shard->cloud;
  const ExtraColumn extra = own.count > 0 ? cloud.source()->extra_column(cloud.points(), own) : nullptr;
  std::vector<Cell> cells(extra ? own.count : 0);
  if (extra) extra(own.first, cells);
  return cells;
}

std::shared_ptr<const Table> snapshot_of_shard(Rank& /*rank*/, OwnCloud shard) {
  return shard->cloud.source_records().table;
}

std::uint64_t free_bytes_of_shard(Rank& rank, OwnCloud shard) {
  const Engine& engine = shard->cloud.engine();
  return engine.free_bytes() / (engine.backend() == Backend::cpu ? rank.on_machine : 1);
}

Bounds united_bounds(const std::vector<Bounds>& of_ranks) {
  Bounds all;
  for (const Bounds& some : of_ranks) {
    all.add(some);
  }
  return all;
}

}  // namespace

ShardedPoints::ShardedPoints(Backend backend, const SourceInfo& source, double seconds)
    : shards_(source.shards.shares()) {
  // Other ranks may have a GPU where rank 0 has none, or the reverse.
  const bool takes_best = backend == Backend::cuda ? !Engines::of_rank().wants(Backend::cpu)
                                                   : Engines::of_rank().cuda_has_failed();
  merge_infos(call_ranks<load_shard>(shares(), shards_, source.shards,
                                     takes_best ? std::nullopt : std::optional(backend), seconds));
  if (source.motion == Motion::timed) seconds_ = seconds;
}

void ShardedPoints::merge_infos(const std::vector<PointSetInfo>& infos) {
  PointSetInfo whole = infos.front();
  whole.count = shares().rows();
  whole.revision = 0;
  double indexed = 0;
  double holders = 0;
  for (const PointSetInfo& info : infos) {
    if (info.count == 0) continue;
    whole.revision += info.revision;
    indexed += info.indexed_share;
    ++holders;
  }
  whole.indexed_share = indexed / holders;
  info_ = whole;
}

PassResult ShardedPoints::pass(const Pass& pass) {
  if (pass.draw && (pass.draw->canvas.memory != Memory::host || pass.draw->form == Form::sums))
    throw std::logic_error("sharded points are drawn as sprites or splats, into host memory");
  const std::vector<PassReply> replies =
      !pass.draw
          ? call_ranks<pick_in_shard>(shares(), shards_, pass.pick.value(), pass.wants_runner_up, is_hurried_)
      : pass.draw->form == Form::sprites
          ? call_ranks<draw_shard_sprites>(shares(), shards_, pass, shares().starts(), is_hurried_)
          : call_ranks<draw_shard_splats>(shares(), shards_, pass, info_, is_hurried_);

  PassResult merged{.drawn = {tile_rows, tile_rows}, .runner_up = no_key};
  std::vector<PointSetInfo> infos;
  for (const auto& [result, info, has_ended] : replies) {
    if (!has_ended) throw MustWait();
    infos.push_back(info);
    if (info.count == 0) continue;
    merged = {
        std::min(merged.best, result.best),
        {std::min(merged.drawn.first, result.drawn.first), std::min(merged.drawn.last, result.drawn.last)},
        std::min({merged.runner_up, result.runner_up, std::max(merged.best.key, result.best.key)})};
  }
  merge_infos(infos);
  return merged;
}

std::vector<Candidate> ShardedPoints::collect(const Metric& metric, Candidate limit, std::size_t most) {
  std::vector<Candidate> found;
  for (const Collected& some :
       call_ranks<collect_in_shard>(shares(), shards_, metric, limit, most, is_hurried_)) {
    if (!some.has_ended) throw MustWait();
    found.insert(found.end(), some.candidates.begin(), some.candidates.end());
  }
  found.resize(std::min(found.size(), most));
  return found;
}

PointArray ShardedPoints::gather(const RowsToGather& rows) {
  std::vector<Row> wanted;
  if (const auto* range = std::get_if<RowRange>(&rows)) {
    wanted.resize(range->count);
    std::iota(wanted.begin(), wanted.end(), range->first);
  } else {
    std::ranges::copy(std::get<std::span<const Row>>(rows), std::back_inserter(wanted));
  }
  PointArray gathered(wanted.size(), info_.dimensions, info_.type);
  if (wanted.empty()) return gathered;
  const std::vector<Point> positions =
      in_order_of(wanted, shares(), call_ranks<positions_in_shard>(shares(), shards_, wanted));
  with_type(gathered.positions(), [&]<class Points>(const Points&) {
    std::ranges::transform(positions, gathered.values<Points>(),
                           [](const Point& position) { return typename Points::Value(position); });
  });
  return gathered;
}

RowSet ShardedPoints::select(const Region& region) {
  const auto* lasso = std::get_if<Lasso>(&region);
  if (lasso == nullptr)
    return joined_rows(make_shards<select_in_section>(shards_.shares(), shards_, std::get<Section>(region)));
  const Outline& outline = lasso->outline_px;
  return joined_rows(make_shards<select_in_lasso>(
      shards_.shares(), shards_, *lasso, std::vector(outline.edges.begin(), outline.edges.end()),
      std::vector(outline.band_starts.begin(), outline.band_starts.end())));
}

void ShardedPoints::set_style(const Style& /*style*/) {
  throw std::logic_error("sharded points take a RowStyle");
}

void ShardedPoints::send_style(const RowStyle& style) {
  const auto on_ranks = [&](const SharedRows& rows) { return shards_of(rows.get(), shards_.shares()); };
  merge_infos(call_ranks<restyle_shard>(
      shares(), shards_, style.look, style.coloring ? style.coloring->shards : Sharded<const Coloring>(),
      on_ranks(style.kept), on_ranks(style.selected), on_ranks(style.matched)));
}

void ShardedPoints::restyle(const RowStyle& style) {
  try {
    send_style(style);
  } catch (const OutOfMemory&) {
    send_style(style_);  // Some ranks may have had room.
    throw;
  }
  style_ = style;
  style_.look.has_same_colors = false;
}

void ShardedPoints::build_index(const Bounds& robust_bounds, double seconds) {
  if (info_.indexed_share < 1)
    merge_infos(call_ranks<index_shard>(shares(), shards_, robust_bounds, seconds));
}

bool ShardedPoints::drop_index() {
  const bool has_dropped = std::ranges::count(call_ranks<drop_shard_index>(shares(), shards_), 1) > 0;
  merge_infos(call_ranks<describe_shard>(shares(), shards_));
  return has_dropped;
}

bool ShardedPoints::without_waiting(const std::function<void()>& work) {
  is_hurried_ = true;
  const std::unique_ptr<bool, void (*)(bool*)> hurry(&is_hurried_, [](bool* flag) { *flag = false; });
  try {
    work();
    return true;
  } catch (const MustWait&) {
    return false;
  }
}

void ShardedPoints::update(double seconds) {
  if (!seconds_ || std::exchange(*seconds_, seconds) == seconds) return;
  merge_infos(call_ranks<update_shard>(shares(), shards_, Shard<const Source>(), seconds));
}

void ShardedPoints::replace_source(const SourceInfo& source, double seconds) {
  merge_infos(call_ranks<update_shard>(shares(), shards_, source.shards, seconds));
  if (seconds_) seconds_ = seconds;
}

RowSet ShardedPoints::placed_rows() const {
  return joined_rows(make_shards<placed_in_shard>(shards_.shares(), shards_));
}

Bounds ShardedPoints::bounds_of(const RowSet& rows) const {
  return united_bounds(call_ranks<bounds_in_shard>(shares(), shards_, shards_of(&rows, shards_.shares())));
}

Bounds ShardedPoints::bounds() const {
  return united_bounds(call_ranks<bounds_in_shard>(shares(), shards_, Shard<const RowSet>()));
}

ExtraColumn ShardedPoints::extra_column(RowRange rows) const {
  std::vector<Cell> all = concatenated(call_ranks<extra_cells_in_shard>(shares(), shards_, rows));
  if (all.empty()) return nullptr;
  return [all = std::move(all), start = rows.first](Row first, std::span<Cell> cells) {
    std::ranges::copy(std::span(all).subspan(first - start, cells.size()), cells.begin());
  };
}

std::shared_ptr<const Table> ShardedPoints::snapshot() const {
  return std::make_shared<ShardedTable>(make_shards<snapshot_of_shard>(shards_.shares(), shards_),
                                        /*is_on_disk=*/false);
}

std::uint64_t ShardedPoints::free_bytes() const {
  return std::ranges::min(call_ranks<free_bytes_of_shard>(shares(), shards_)) * shares().count();
}

}  // namespace nearglow
