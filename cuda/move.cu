#include "cuda/passes.cuh"

namespace nearglow {
namespace {

/// The metric that the fused kernels evaluate for a scene.
template <class Kind>
using FrameMetric = std::conditional_t<Kind::dimensions == 2, Distance<float>, ScreenMetric>;

/// For a flame, `states[i]` is the state of `row`.
template <class Kind>
__device__ PackedColor color_of(const Kind& scene, Row row, const FlameState* states, Row i) {
  if constexpr (std::is_same_v<Kind, Flame>) {
    return Flame::color_in(states[i]);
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
  Value* points;       ///< From row `first` on.
  FlameState* states;  ///< Flames only. Also from row `first` on.
  FrameMetric<Kind> metric;
  Drawing drawing;

  __device__ Value place(unsigned i) const {
    if constexpr (std::is_same_v<Kind, Flame>) {
      const Flame::Walker walker = scene.advance(first + i, [&] {
        const float2 point = __ldcs(reinterpret_cast<const float2*>(points + i));
        return Flame::Walker{{point.x, point.y}, __ldcs(states + i)};
      });
      __stcs(states + i, walker.state);
      return walker.point;
    } else {
      return scene.position(first + i);
    }
  }

  /// Computes, stores and ranks one point. In 2D a streaming store avoids evicting the image from the cache.
  __device__ Value move(unsigned i, argmin::ThreadMin& best) const {
    const Value point = place(i);
    if constexpr (Kind::dimensions == 2) {
      __stcs(reinterpret_cast<float2*>(points + i), {point.x, point.y});
    } else {
      points[i] = point;
    }
    best.offer(metric(point), i);
    return point;
  }

  __device__ PackedColor color(unsigned i, Value point) const {
    if constexpr (Kind::has_colors) {
      return color_of(scene, first + i, states, i);
    } else {
      return drawing.height_colors(point);
    }
  }
};

/// With no canvas, this only moves and ranks.
template <class Kind>
__global__ void move_to_sprites(Mover<Kind> mover, Reduction reduction) {
  auto* sprites = static_cast<Sprite*>(mover.drawing.canvas.data);
  argmin::ThreadMin best;
  for (unsigned i = grid_thread(); i < mover.rows; i += grid_threads()) {
    const auto point = mover.move(i, best);
    if (sprites != nullptr)
      sprites[mover.first + i] = sprite_of(point, mover.color(i, point), mover.drawing.projection);
  }
  reduction.finish(best);
}

/// The fused frame kernel: each point is computed, ranked and splatted while it is in registers.
template <class Kind>
__global__ void move_to_splats(Mover<Kind> mover, AccumulatorImage image, Reduction reduction) {
  const Projection& projection = mover.drawing.projection;
  BlockSplats<scene_mode<Kind>> splats(image);
  argmin::ThreadMin best;
  for (unsigned batch = blockIdx.x * batch_rows; batch < mover.rows; batch += gridDim.x * batch_rows) {
    __syncthreads();
    const unsigned last = min(batch + batch_rows, mover.rows);
    for (unsigned i = batch + threadIdx.x; i < last; i += blockDim.x) {
      const auto point = mover.move(i, best);
      const ScreenPoint spot = projection(point);
      if (projection.in_view(spot)) splats.add(spot, [&] { return mover.color(i, point); });
    }
    splats.flush();
  }
  reduction.finish(best);
}

template <class Kind>
__global__ void color_rows(Kind scene, Row count, const FlameState* states, PackedColor* colors) {
  for (Row row = grid_thread(); row < count; row += grid_threads()) {
    colors[row] = color_of(scene, row, states, row);
  }
}

template <class Kind>
Candidate move_scene(Launcher& launcher, Mover<Kind> mover, Row count, DeviceAccumulators& accumulators) {
  const bool splats = mover.drawing.form != Form::sprites;
  const AccumulatorImage image =
      splats ? accumulators.begin(mover.drawing, scene_mode<Kind>) : AccumulatorImage{};
  // A restarted flame runs many steps in one launch, so it gets fewer rows per launch.
  const Row most_rows = most_rows_per_launch(scene_mode<Kind>) / (std::is_same_v<Kind, Flame> ? 4 : 1);
  const Row launch_rows = std::min(most_rows, launcher.tuning().chunk_rows);
  auto* const points = mover.points;
  FlameState* const states = mover.states;
  const Candidate best = launcher.reduce(count, launch_rows, [&](Row first, Row rows, Reduction reduction) {
    mover.first = first;
    mover.rows = static_cast<unsigned>(rows);
    mover.points = points + first;
    if (states != nullptr) mover.states = states + first;
    if (!splats) return launcher.launch(move_to_sprites<Kind>, rows, mover, reduction);
    launcher.launch_blocks(move_to_splats<Kind>, divide_up(rows, batch_rows), mover, image, reduction);
    accumulators.carry();
  });
  if (splats) accumulators.resolve(mover.drawing);
  return best;
}

}  // namespace

Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, FlameState* states,
                         Row count, const Pass& pass, DeviceAccumulators& accumulators) {
  const auto move = [&]<class Kind>(const Kind& kind) -> Candidate {
    if constexpr (std::is_same_v<Kind, Primes>) {
      throw std::logic_error("the primes are sieved, not moved");
    } else {
      const Mover<Kind> mover{kind,
                              0,
                              0,
                              reinterpret_cast<typename Mover<Kind>::Value*>(coordinates),
                              states,
                              pass.pick ? std::get<FrameMetric<Kind>>(*pass.pick) : FrameMetric<Kind>{},
                              pass.draw.value_or(Drawing{})};
      return move_scene(launcher, mover, count, accumulators);
    }
  };
  const Candidate best = std::visit(move, scene);
  return pass.pick ? best : Candidate{};
}

void color_on_device(Launcher& launcher, const Scene& scene, Row count, const FlameState* states,
                     PackedColor* colors) {
  const auto color = [&]<class Kind>(const Kind& kind) {
    if constexpr (Kind::has_colors) launcher.launch(color_rows<Kind>, count, kind, count, states, colors);
  };
  std::visit(color, scene);
}

}  // namespace nearglow
