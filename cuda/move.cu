#include "cuda/passes.cuh"

namespace nearglow {
namespace {

/// The metric that the fused kernels evaluate for a scene.
template <class Kind>
using FrameMetric = std::conditional_t<Kind::dimensions == 2, Distance<float>, ScreenMetric>;

/// Only a flame reads `state`.
template <class Kind>
__device__ PackedColor color_of(const Kind& scene, Row row, const FlameState* state) {
  if constexpr (std::is_same_v<Kind, Flame>) {
    return Flame::color_in(*state);
  } else {
    return scene.color(row);
  }
}

/// Kernel arguments for the range of a scene's rows that one launch moves.
template <class Kind>
struct Mover {
  using Value = Vec<float, Kind::dimensions>;

  Kind scene;
  Row first;
  unsigned rows;
  Value* points;       ///< These start at row `first`.
  FlameState* states;  ///< Flames only.
  Sprite* sprites;     ///< Null unless they are drawn.
  FrameMetric<Kind> metric;
  Drawing drawing;

  /// A point, and a flame's state with it.
  struct Moved {
    Value point;
    FlameState state;
  };

  /// A launch's rows share their high word. Seeing that, the compiler hoists it out of the scene's hashes.
  __device__ Row row(unsigned i) const { return first >> 32 << 32 | (static_cast<unsigned>(first) + i); }

  /// What move() needs from memory. Only a flame that resumes needs anything.
  __device__ Moved load(unsigned i) const {
    if constexpr (std::is_same_v<Kind, Flame>) {
      if (scene.resumes() && i < rows) {
        const float2 point = __ldcs(reinterpret_cast<const float2*>(points + i));
        return {{point.x, point.y}, __ldcs(states + i)};
      }
    }
    return {};
  }

  /// Computes and stores one point. A streaming store avoids evicting the image from the cache.
  __device__ Moved move(unsigned i, Moved before) const {
    Moved moved{};
    if constexpr (std::is_same_v<Kind, Flame>) {
      if (!scene.has_steps()) return before;
      const Flame::Walker walker = scene.advance(row(i), [&] {
        return Flame::Walker{before.point, before.state};
      });
      moved = {walker.point, walker.state};
      __stcs(states + i, walker.state);
    } else {
      moved.point = scene.position(row(i));
    }
    if constexpr (Kind::dimensions == 2) {
      __stcs(reinterpret_cast<float2*>(points + i), {moved.point.x, moved.point.y});
    } else {
      for (int axis = 0; axis < 3; ++axis) {
        __stcs(&points[i][axis], moved.point[axis]);
      }
    }
    return moved;
  }

  __device__ PackedColor color(unsigned i, const Moved& moved) const {
    if constexpr (Kind::has_colors) {
      return color_of(scene, row(i), &moved.state);
    } else {
      return drawing.height_colors(moved.point);
    }
  }
};

/// With no canvas, this only moves and ranks.
template <class Kind>
__global__ void move_to_sprites(Mover<Kind> mover, Reduction reduction) {
  argmin::ThreadMin best;
  for (unsigned i = grid_thread(); i < mover.rows; i += grid_threads()) {
    const auto moved = mover.move(i, mover.load(i));
    best.offer(mover.metric(moved.point), i);
    if (mover.sprites != nullptr)
      mover.sprites[i] = sprite_of(moved.point, mover.color(i, moved), mover.drawing.projection);
  }
  reduction.finish(best);
}

/// The fused frame kernel: each point is computed, ranked and splatted while it is in registers. A 3D metric
/// has the drawing's projection, so one result of that serves both.
template <class Kind, class Splats>
__global__ void move_to_splats(Mover<Kind> mover, AccumulatorImage image, Reduction reduction) {
  const Projection& projection = mover.drawing.projection;
  constexpr unsigned batch_rows = Splats::batch_tiles * tile_rows;
  Splats splats(image);
  argmin::ThreadMin best;
  for (unsigned batch = blockIdx.x; batch * batch_rows < mover.rows; batch += gridDim.x) {
    const unsigned last = min((batch + 1) * batch_rows, mover.rows);
    unsigned i = batch * batch_rows + threadIdx.x;
    auto next = mover.load(i);
    __syncthreads();
    for (; i < last; i += blockDim.x) {
      const auto moved = mover.move(i, std::exchange(next, mover.load(i + blockDim.x)));
      const ScreenPoint spot = projection(moved.point);
      if constexpr (Kind::dimensions == 2) best.offer(mover.metric(moved.point), i);
      if (!projection.in_view(spot)) continue;
      if constexpr (Kind::dimensions == 3) best.offer(mover.metric.key_at(spot), i);
      splats.add(spot, [&] { return mover.color(i, moved); });
    }
    splats.flush(batch);
  }
  reduction.finish(best);
}

template <class Kind>
__global__ void color_rows(Kind scene, RowRange rows, const FlameState* states, PackedColor* colors) {
  for (Row i = grid_thread(); i < rows.count; i += grid_threads()) {
    colors[i] = color_of(scene, rows.first + i, states + i);
  }
}

template <class Kind>
Candidate move_scene(Launcher& launcher, Mover<Kind> mover, RowRange all, DeviceAccumulators& accumulators) {
  auto* const points = mover.points;
  FlameState* const states = mover.states;
  Sprite* const sprites = mover.sprites;
  Candidate best;
  const auto in_launches = [&](Row most_rows, const auto& launch) {
    // A restarted flame runs many steps in one launch, so it gets fewer rows per launch.
    if constexpr (std::is_same_v<Kind, Flame>) {
      if (!mover.scene.resumes()) most_rows = std::min(most_rows, Row{1} << 26);
    }
    const auto launch_chunk = [&](Row first, Row rows, Reduction reduction) {
      mover.first = all.first + first;
      mover.rows = static_cast<unsigned>(rows);
      mover.points = points + first;
      if (states != nullptr) mover.states = states + first;
      if (sprites != nullptr) mover.sprites = sprites + first;
      launch(rows, reduction);
    };
    best = launcher.reduce(all.count, most_rows, launch_chunk, all.first);
  };
  if (mover.drawing.form == Form::sprites) {
    in_launches(launcher.tuning().chunk_rows, [&](Row rows, Reduction reduction) {
      launcher.launch(move_to_sprites<Kind>, rows, mover, reduction);
    });
    return best;
  }
  const auto splat = [&]<class Splats>(std::type_identity<Splats>, AccumulatorImage image, Row most_rows) {
    in_launches(most_rows, [&](Row rows, Reduction reduction) {
      launcher.launch_blocks(move_to_splats<Kind, Splats>, divide_up(rows, Splats::batch_tiles * tile_rows),
                             mover, image, reduction);
      accumulators.carry(rows);
    });
  };
  // The last frame's positions tell how scattered this one's will be.
  accumulators.draw<scene_mode<Kind>>(
      mover.drawing,
      Positions::interleaved(points, all.count, Kind::dimensions, NumberType::float32, Memory::device),
      splat);
  return best;
}

}  // namespace

Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, FlameState* states,
                         RowRange rows, const Pass& pass, DeviceAccumulators& accumulators) {
  const auto move = [&]<class Kind>(const Kind& kind) -> Candidate {
    if constexpr (std::is_same_v<Kind, Primes>) {
      throw std::logic_error("the primes are sieved, not moved");
    } else {
      const Drawing drawing = pass.draw.value_or(Drawing{});
      const Mover<Kind> mover{
          kind,
          0,
          0,
          reinterpret_cast<typename Mover<Kind>::Value*>(coordinates),
          states,
          drawing.form == Form::sprites ? static_cast<Sprite*>(drawing.canvas.data) : nullptr,
          pass.pick ? std::get<FrameMetric<Kind>>(*pass.pick) : FrameMetric<Kind>{},
          drawing};
      return move_scene(launcher, mover, rows, accumulators);
    }
  };
  const Candidate best = std::visit(move, scene);
  return pass.pick ? best : Candidate{};
}

void color_on_device(Launcher& launcher, const Scene& scene, RowRange rows, const FlameState* states,
                     PackedColor* colors) {
  const auto color = [&]<class Kind>(const Kind& kind) {
    if constexpr (Kind::has_colors) launcher.launch(color_rows<Kind>, rows.count, kind, rows, states, colors);
  };
  std::visit(color, scene);
}

}  // namespace nearglow
