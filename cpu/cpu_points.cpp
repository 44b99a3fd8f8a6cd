#include "cpu/cpu_points.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <atomic>
#include <mutex>

namespace nearglow {
namespace {

using Rows = tbb::blocked_range<Row>;

/// Fewer rows than this are not worth another thread.
constexpr Row task_rows = 1 << 15;

/// Cache blocking: a multi-step pass takes this many rows through every step while they are in L1.
constexpr Row batch_rows = 1024;

Candidate from_row(Row first, Candidate found) {
  return found ? Candidate{found.key, first + found.row} : found;
}

/// A parallel argmin over [first, last). `visit(first, rows)` returns the best candidate of one range.
template <class Visit>
Candidate reduce(Row first, Row last, const Visit& visit) {
  if (first == last) return {};
  return tbb::parallel_reduce(
      Rows(first, last, task_rows), Candidate{},
      [&](const Rows& rows, Candidate best) { return std::min(best, visit(rows.begin(), rows.size())); },
      [](Candidate a, Candidate b) { return std::min(a, b); });
}

}  // namespace

CpuPoints::CpuPoints(const CpuTuning& tuning, const Positions& borrowed, std::span<const PackedColor> colors)
    : SceneArray(borrowed), colors_(colors.empty() ? nullptr : colors.data()), tiles_(tuning.chunk_rows) {
  if (!colors.empty()) color_mode_ = AccumulateMode::color;
}

CpuPoints::CpuPoints(const CpuTuning& tuning, PointArray owned)
    : SceneArray(owned.positions()), owned_(std::move(owned)), tiles_(tuning.chunk_rows) {}

void CpuPoints::replace(const Positions& positions, std::span<const PackedColor> colors) {
  tiles_.clear();
  own_colors_ = {};
  colors_ = colors.empty() ? nullptr : colors.data();
  record_replacement(positions, !colors.empty());
}

PassResult CpuPoints::pass(const Pass& pass) {
  if (pass.draw) draw_still(stacked(*pass.draw));
  PassResult result;
  if (pass.pick)
    result = pass.wants_runner_up && tiles_.sorted_rows() == 0 ? scan_for_two(*pass.pick)
                                                               : PassResult{scan(*pass.pick)};
  if (pass.draw) result.drawn = pass.draw->lod;
  return result;
}

Candidate CpuPoints::scan_rows(Row first, Row rows, const Metric& metric) const {
  if (!masks(metric)) return from_row(first, vector_scan(positions_.slice(first, rows), metric));
  Candidate best;
  for (const Row last = first + rows; first < last; first += batch_rows) {
    const Row end = std::min(first + batch_rows, last);
    const Key least = vector_scan(positions_.slice(first, end - first), metric).key;
    best = with_types(positions_, metric, [&](const auto& points, const auto& key_of_point) {
      // Early out: most batches cannot beat `best`, even if their style admits every row.
      if (least >= best.key || !key_of_point.admits(least, in_layer(0, most_layers - 1))) return best;
      for (Row row = first; row < end; ++row) {
        const Key key = key_of_point(points[row]);
        if (key_of_point.admits(key, colors_[row])) best = std::min(best, Candidate{key, row});
      }
      return best;
    });
  }
  return best;
}

Candidate CpuPoints::scan(const Metric& metric) const {
  Candidate best = reduce(tiles_.sorted_rows(), positions_.count,
                          [&](Row first, Row rows) { return scan_rows(first, rows, metric); });
  for (const TileChunk& chunk : tiles_.chunks()) {
    best = search_tiles(chunk, metric, best);
  }
  return best;
}

PassResult CpuPoints::scan_for_two(const Metric& metric) const {
  // The runner-up is the best of another part, or else in the winner's part, which alone is scanned twice.
  constexpr Row part_rows = 4096;
  const auto scan_range = [&](Row first, Row last) {
    return scan_rows(first, std::min(last, positions_.count) - first, metric);
  };
  const auto merge = [](const PassResult& a, const PassResult& b) {
    return PassResult{
        std::min(a.best, b.best), {}, std::min({a.runner_up, b.runner_up, std::max(a.best.key, b.best.key)})};
  };
  PassResult result = tbb::parallel_reduce(
      Rows(0, divide_up(positions_.count, part_rows), task_rows / part_rows), PassResult{.runner_up = no_key},
      [&](const Rows& parts, PassResult so_far) {
        for (Row part = parts.begin(); part < parts.end(); ++part) {
          so_far = merge(so_far, {scan_range(part * part_rows, (part + 1) * part_rows), {}, no_key});
        }
        return so_far;
      },
      merge);
  if (!result.best) return result;
  const Row row = result.best.row;
  const Row first = row / part_rows * part_rows;
  result.runner_up =
      std::min({result.runner_up, scan_range(first, row).key, scan_range(row + 1, first + part_rows).key});
  return result;
}

std::vector<Candidate> CpuPoints::collect(const Metric& metric, Candidate limit, std::size_t most) {
  std::vector<Candidate> found;
  for (const TileChunk& chunk : tiles_.chunks()) {
    collect_from_tiles(chunk, metric, limit, most, found);
  }
  std::mutex adding;
  std::atomic<bool> full = found.size() >= most;
  const auto collect_batch = [&](Row first, Row rows) {
    // Early out: the SIMD scan quickly rejects most batches, which have nothing within the limit.
    if (from_row(first, vector_scan(positions_.slice(first, rows), metric)) > limit) return;
    const std::scoped_lock lock(adding);
    with_types<void>(positions_, metric, [&](const auto& points, const auto& key_of_point) {
      for (Row row = first; row < first + rows && found.size() < most; ++row) {
        const Candidate one{key_of_point(points[row]), row};
        if (masks(metric) && !key_of_point.admits(one.key, colors_[row])) continue;
        if (one && one <= limit) found.push_back(one);
      }
    });
    full = found.size() >= most;
  };
  reduce(tiles_.sorted_rows(), positions_.count, [&](Row first, Row rows) {
    for (Row done = 0; done < rows && !full; done += batch_rows) {
      collect_batch(first + done, std::min(batch_rows, rows - done));
    }
    return Candidate{};
  });
  return found;
}

PointArray CpuPoints::gather(const RowsToGather& rows) {
  if (const auto* range = std::get_if<RowRange>(&rows))
    return PointArray::copy_of(positions_.slice(range->first, range->count));
  const auto list = std::get<std::span<const Row>>(rows);
  PointArray found(list.size(), positions_.dimensions, positions_.type);
  with_type(positions_, [&]<class Points>(const Points& points) {
    std::ranges::transform(list, found.values<Points>(), [&](Row row) { return points[row]; });
  });
  return found;
}

RowSet CpuPoints::select(const Region& region) {
  RowSet taken(positions_.count);
  const auto mark = [&](const auto& shape) {
    with_type(positions_, [&](const auto& points) {
      tbb::parallel_for(Row{0}, divide_up(points.count, task_rows), [&](Row task) {
        for (Row row = task * task_rows; row < std::min((task + 1) * task_rows, points.count); ++row) {
          if (shape.takes(points[row])) taken.add(row);
        }
      });
    });
  };
  std::visit(mark, region);
  return taken;
}

void CpuPoints::set_style(const Style& style) {
  Buffer<PackedColor> colors(style.is_plain() ? 0 : positions_.count, "the points' colours");
  with_type(positions_, [&](const auto& points) {
    tbb::parallel_for(Rows(0, colors.size(), task_rows), [&](const Rows& rows) {
      for (Row row = rows.begin(); row < rows.end(); ++row) {
        colors[row] = style(row, points[row], style.keeps_colors ? colors_ + row : nullptr);
      }
    });
  });
  tiles_.recolor(colors.data());
  own_colors_ = std::move(colors);
  colors_ = own_colors_.data();
  record_style(style);
}

void CpuPoints::build_index(const Bounds& robust_bounds, double seconds) {
  tiles_.sort(positions_, colors_, robust_bounds, seconds);
}

PointRange CpuPoints::unsorted_run(Row first, Row rows) const {
  return {positions_.slice(first, rows), colors_ != nullptr ? colors_ + first : nullptr};
}

std::vector<PointRange> CpuPoints::runs() const {
  std::vector<PointRange> runs;
  for (const TileChunk& chunk : tiles_.chunks()) {
    with_type(chunk.positions(), [&]<class Points>(const Points& points) {
      const auto boxes = chunk.boxes<typename Points::Number, Points::axis_count>(0);
      for (Row first = 0; first < points.count; first += task_rows) {
        runs.push_back({points.slice(first, std::min(task_rows, points.count - first)),
                        colors_ != nullptr ? chunk.colors() + first : nullptr, &boxes[first / tile_rows]});
      }
    });
  }
  for (Row first = tiles_.sorted_rows(); first < positions_.count; first += task_rows) {
    runs.push_back(unsorted_run(first, std::min(task_rows, positions_.count - first)));
  }
  return runs;
}

void CpuPoints::draw_still(const Drawing& drawing) {
  if (drawing.form == Form::sprites) {
    return tbb::parallel_for(Rows(0, positions_.count, task_rows), [&](const Rows& rows) {
      const PointRange run = unsorted_run(rows.begin(), rows.size());
      project_rows(run.positions, run.colors, drawing,
                   static_cast<Sprite*>(drawing.canvas.data) + rows.begin());
    });
  }
  const std::vector<PointRange> parts = runs();
  const AccumulateMode mode = info().mode;
  splatter_.draw(drawing, mode, positions_.count, parts.size(), [&](Row part, void* accumulators) {
    splat_rows(parts[part], drawing, mode, accumulators);
    return Candidate{};
  });
}

void CpuPoints::prepare_to_move() {
  ++revision_;
  tiles_.clear();
  if (is_styled_) return;
  own_colors_ = {};
  colors_ = nullptr;
  color_mode_ = AccumulateMode::count;
}

void CpuPoints::sieve(PrimeIndex& index) {
  prepare_to_move();
  sieve_on_threads(index, first_row_, owned_.coordinates<float>());
}

std::vector<FlameState> CpuPoints::flame_states(RowRange rows) {
  const std::span<const FlameState> some = flame_states_.span().subspan(rows.first, rows.count);
  return {some.begin(), some.end()};
}

Candidate CpuPoints::move(const Scene& wanted, const Pass& pass) {
  const std::optional<Drawing>& drawing = pass.draw;
  prepare_to_move();
  Scene scene = wanted;
  if (auto* flame = std::get_if<Flame>(&scene)) {
    if (flame_states_.empty()) flame_states_ = {positions_.count, "the flame's state"};
    flame->resume_from(flame_step_);
  }

  const AccumulateMode mode = mode_of(scene);
  const auto move_rows = [&](Row start, Row count, void* accumulators) {
    Candidate best;
    std::array<PackedColor, batch_rows> colors;
    for (Row first = start; first < start + count; first += batch_rows) {
      const PointRange run{positions_.slice(first, std::min(batch_rows, start + count - first)),
                           has_colors(scene) ? colors.data() : nullptr};
      compute_positions(
          scene, first_row_ + first, &owned_.coordinates<float>()[first * positions_.dimensions],
          flame_states_.empty() ? nullptr : &flame_states_[first], {colors.data(), run.positions.count});
      if (pass.pick) best = std::min(best, from_row(first, vector_scan(run.positions, *pass.pick)));
      if (accumulators != nullptr) {
        splat_rows(run, *drawing, mode, accumulators);
      } else if (drawing) {
        project_rows(run.positions, run.colors, *drawing, static_cast<Sprite*>(drawing->canvas.data) + first);
      }
    }
    return best;
  };
  const Row count = positions_.count;
  if (!drawing || drawing->form == Form::sprites) {
    return reduce(0, count, [&](Row first, Row rows) { return move_rows(first, rows, nullptr); });
  }
  return splatter_.draw(
      *drawing, mode, count, divide_up(count, task_rows), [&](Row part, void* accumulators) {
        return move_rows(part * task_rows, std::min(task_rows, count - part * task_rows), accumulators);
      });
}

void CpuPoints::store_colors(const Scene& scene) {
  if (!has_colors(scene) || colors_ != nullptr) return;
  tiles_.clear();
  own_colors_ = Buffer<PackedColor>(positions_.count, "the points' colours");
  tbb::parallel_for(Rows(0, positions_.count, task_rows), [&](const Rows& rows) {
    color_rows(scene, first_row_ + rows.begin(),
               flame_states_.empty() ? nullptr : &flame_states_[rows.begin()],
               own_colors_.span().subspan(rows.begin(), rows.size()));
  });
  colors_ = own_colors_.data();
  color_mode_ = AccumulateMode::shade;
}

}  // namespace nearglow
