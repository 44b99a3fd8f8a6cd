#include "cuda/cuda_points.cuh"

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "cuda/device_positions.h"

namespace nearglow {
namespace {

DeviceArray<PackedColor> allocate_colors(Row count) {
  return allocate_device<PackedColor>(count, "the colours of " + counted(count, "point"));
}

}  // namespace

CudaPoints::CudaPoints(Launcher& launcher, Gatherer& gatherer, const Positions& positions,
                       DeviceArray<std::byte> owned, std::span<const PackedColor> colors)
    : SceneArray(positions), launcher_(launcher), gatherer_(gatherer), owned_(std::move(owned)) {
  if (colors.empty()) return;
  colors_ = allocate_colors(colors.size());
  color_mode_ = AccumulateMode::color;
  launcher.device().upload(colors_.get(), colors.data(), colors.size_bytes());
}

void CudaPoints::replace(const Positions& positions, std::span<const PackedColor> colors) {
  // A trajectory's count often changes by a little, and then the same memory serves.
  const std::size_t bytes = positions.count * positions.point_bytes();
  const std::size_t room_bytes = owned_ ? owned_.get_deleter().bytes : 0;
  DeviceArray<PackedColor> new_colors = colors.empty() ? nullptr : allocate_colors(colors.size());
  if (bytes > room_bytes || bytes < room_bytes / 2)
    owned_ = allocate_device_bytes(bytes + bytes / 16, 1, counted(positions.count, "point"));

  if (tiles_) accumulators_.allow_bins();
  tiles_.reset();
  has_no_room_for_tiles_ = false;
  colors_ = std::move(new_colors);
  upload_interleaved(launcher_.device(), positions, owned_.get());
  if (colors_) launcher_.device().upload(colors_.get(), colors.data(), colors.size_bytes());
  record_replacement(Positions::interleaved(owned_.get(), positions.count, positions.dimensions,
                                            positions.type, Memory::device),
                     !colors.empty());
}

TileIndex CudaPoints::index_for(const Metric& metric) const {
  TileIndex masked = index();
  if (masks(metric)) masked.pick_mask = colors_.get();
  return masked;
}

PointSetInfo CudaPoints::info() const {
  return info_with(!can_index() ? 1 : tiles_ ? tiles_->sorted_share() : 0);
}

PassResult CudaPoints::pass(const Pass& pass) {
  if (pass.draw) {
    on_device(stacked(*pass.draw), info().mode, [&](const Drawing& drawing) {
      draw_on_device(launcher_, positions_, colors_.get(), index(), info().mode, accumulators_, drawing);
      launcher_.device().finish();
    });
  }
  PassResult result = pass.pick ? scan(*pass.pick, pass.wants_runner_up) : PassResult{};
  if (pass.draw) result.drawn = pass.draw->lod;
  return result;
}

PassResult CudaPoints::scan(const Metric& metric, bool wants_runner_up) {
  const Row sorted = index().sorted_rows;
  PassResult result = scan_on_device(launcher_, positions_.slice(sorted, positions_.count - sorted),
                                     masks(metric) ? colors_.get() + sorted : nullptr, metric,
                                     wants_runner_up && sorted == 0);
  if (result.best) result.best.row += sorted;
  if (sorted > 0)
    result.best = std::min(result.best, search_tiles(launcher_, positions_, index_for(metric), metric));
  return result;
}

std::vector<Candidate> CudaPoints::collect(const Metric& metric, Candidate limit, std::size_t most) {
  return collect_on_device(launcher_, positions_, index_for(metric), metric, limit, most);
}

PointArray CudaPoints::gather(const RowsToGather& rows) {
  return std::visit([&](auto some) { return gatherer_.gather(positions_, index(), some); }, rows);
}

RowSet CudaPoints::select(const Region& region) {
  return select_on_device(launcher_, positions_, index(), region);
}

void CudaPoints::set_style(const Style& style) {
  if (style.is_plain()) {
    colors_.reset();
  } else if (colors_) {
    style_on_device(launcher_, positions_, index(), style.over_last(), colors_.get());
  } else {
    DeviceArray<PackedColor> colors = allocate_colors(positions_.count);
    style_on_device(launcher_, positions_, index(), style, colors.get());
    colors_ = std::move(colors);
  }
  record_style(style);
}

void CudaPoints::build_index(const Bounds& robust_bounds, double seconds) {
  try {
    if (can_index() && !tiles_) {
      accumulators_.drop_bins();
      tiles_.emplace(launcher_, positions_);
    }
  } catch (const OutOfMemory&) {
    has_no_room_for_tiles_ = true;
    accumulators_.allow_bins();
  }
  // A step takes a few milliseconds, so it fits between frames and needs no background thread.
  for (const Stopwatch watch; can_index() && tiles_->sorted_share() < 1;) {
    tiles_->sort_next(owned_.get(), colors_.get(), MortonEncoder(robust_bounds, positions_.dimensions));
    launcher_.device().finish();
    if (watch.seconds() >= seconds) break;
  }
}

bool CudaPoints::drop_index() {
  if (!tiles_) return accumulators_.drop_bins();
  std::move(*tiles_).unsort(owned_.get(), colors_.get());
  tiles_.reset();
  has_no_room_for_tiles_ = true;
  return true;
}

void CudaPoints::on_device(const Drawing& drawing, AccumulateMode mode,
                           const std::function<void(const Drawing&)>& draw) {
  const PointSetInfo points{.count = positions_.count, .mode = mode, .stacking = drawing.stacking};
  canvas_.fill(drawing, points.canvas_bytes(drawing), draw);
}

void CudaPoints::prepare_to_move() {
  ++revision_;
  if (!is_styled_) {
    colors_.reset();
    color_mode_ = AccumulateMode::count;
  } else if (tiles_) {
    std::move(*tiles_).unsort(nullptr, colors_.get());
  }
  if (tiles_) accumulators_.allow_bins();
  tiles_.reset();
  has_no_room_for_tiles_ = false;
}

void CudaPoints::sieve(PrimeIndex& primes) {
  prepare_to_move();
  sieve_on_device(launcher_, primes, reinterpret_cast<glm::vec2*>(owned_.get()),
                  {first_row_, positions_.count});
}

std::vector<FlameState> CudaPoints::flame_states(RowRange rows) {
  std::vector<FlameState> some(rows.count);
  launcher_.device().copy(some.data(), flame_states_.get() + rows.first, rows.count * sizeof(FlameState));
  return some;
}

Flame CudaPoints::prepared(Flame flame) {
  if (!flame_states_) flame_states_ = allocate_device<FlameState>(positions_.count, "the flame's state");
  const std::size_t transform_bytes = flame.transforms.size_bytes();
  auto* tables = static_cast<std::byte*>(
      flame_tables_.at_least(transform_bytes + flame.thresholds.size_bytes(), "the flame"));
  launcher_.device().copy(tables, flame.transforms.data(), transform_bytes);
  launcher_.device().copy(tables + transform_bytes, flame.thresholds.data(), flame.thresholds.size_bytes());
  flame.transforms = {reinterpret_cast<const FlameTransform*>(tables), flame.transforms.size()};
  flame.thresholds = {reinterpret_cast<const std::uint32_t*>(tables + transform_bytes),
                      flame.thresholds.size()};
  flame.resume_from(flame_step_);
  return flame;
}

Candidate CudaPoints::move(const Scene& scene, const Pass& pass) {
  prepare_to_move();
  const Scene ready = std::holds_alternative<Flame>(scene) ? prepared(std::get<Flame>(scene)) : scene;

  Candidate best;
  const auto run = [&](const std::optional<Drawing>& drawing) {
    best = move_on_device(launcher_, ready, reinterpret_cast<float*>(owned_.get()), flame_states_.get(),
                          {first_row_, positions_.count}, {pass.pick, drawing}, accumulators_);
  };
  pass.draw ? on_device(*pass.draw, mode_of(scene), run) : run(std::nullopt);
  return best;
}

void CudaPoints::store_colors(const Scene& scene) {
  if (!has_colors(scene) || colors_) return;
  colors_ = allocate_colors(positions_.count);
  color_mode_ = AccumulateMode::shade;
  color_on_device(launcher_, scene, {first_row_, positions_.count}, flame_states_.get(), colors_.get());
}

}  // namespace nearglow
