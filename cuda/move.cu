#include "cuda/move.cuh"

namespace nearglow {
namespace {

/// The ranking that a frame applies to a scene's points.
template <class Kind>
using FrameRanking = std::conditional_t<Kind::dimensions == 2, Distance<float>, Sight>;

template <class Kind>
constexpr Ink ink_of = ink_for(Kind::dimensions, Kind::painted ? Ink::shade : Ink::count);

/// `traces[i]` is the row's, if the scene is a flame.
template <class Kind>
__device__ Paint paint_of(const Kind& scene, Row row, const Trace* traces, Row i) {
  if constexpr (std::is_same_v<Kind, Flame>) {
    return Flame::paint_in(traces[i]);
  } else {
    return scene.paint(row);
  }
}

/// One launch's share of a scene.
template <class Kind>
struct Mover {
  using Value = Vec<float, Kind::dimensions>;

  Kind scene;
  Row first;
  unsigned rows;
  Value* points;  ///< From row `first` on.
  Trace* traces;  ///< A flame's, likewise.
  FrameRanking<Kind> ranking;
  Drawing drawing;

  __device__ Value place(unsigned i) const {
    if constexpr (std::is_same_v<Kind, Flame>) {
      const Flame::Walker walker = scene.advance(first + i, [&] {
        const float2 point = __ldcs(reinterpret_cast<const float2*>(points + i));
        return Flame::Walker{{point.x, point.y}, __ldcs(traces + i)};
      });
      __stcs(traces + i, walker.trace);
      return walker.point;
    } else {
      return scene.position(first + i);
    }
  }

  /// Places, stores and ranks one point. The store passes the caches by, which keeps the picture in them.
  __device__ Value move(unsigned i, argmin::ThreadMin& best) const {
    const Value point = place(i);
    if constexpr (Kind::dimensions == 2) {
      __stcs(reinterpret_cast<float2*>(points + i), {point.x, point.y});
    } else {
      points[i] = point;
    }
    best.offer(ranking(point), i);
    return point;
  }

  __device__ Paint paint(unsigned i, Value point) const {
    if constexpr (Kind::painted) {
      return paint_of(scene, first + i, traces, i);
    } else {
      return drawing.tint(point);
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
      sprites[mover.first + i] = sprite_of(point, mover.paint(i, point), mover.drawing.projection);
  }
  reduction.finish(best);
}

/// A frame's whole job: each point is placed, ranked and drawn while it is in registers.
template <class Kind>
__global__ void move_to_splats(Mover<Kind> mover, TallyImage image, Reduction reduction) {
  const Projection& projection = mover.drawing.projection;
  BlockSplats<ink_of<Kind>> splats(image);
  argmin::ThreadMin best;
  for (unsigned batch = blockIdx.x * batch_rows; batch < mover.rows; batch += gridDim.x * batch_rows) {
    __syncthreads();
    const unsigned last = min(batch + batch_rows, mover.rows);
    for (unsigned i = batch + threadIdx.x; i < last; i += blockDim.x) {
      const auto point = mover.move(i, best);
      const Spot spot = projection(point);
      if (projection.in_view(spot)) splats.add(spot, [&] { return mover.paint(i, point); });
    }
    splats.flush();
  }
  reduction.finish(best);
}

template <class Kind>
__global__ void paint_rows(Kind scene, Row count, const Trace* traces, Paint* colors) {
  for (Row row = grid_thread(); row < count; row += grid_threads()) {
    colors[row] = paint_of(scene, row, traces, row);
  }
}

template <class Kind>
Candidate move_scene(Launcher& launcher, Mover<Kind> mover, Row count, DeviceTallies& tallies) {
  const bool splats = mover.drawing.form == Form::splats;
  const TallyImage image = splats ? tallies.begin(mover.drawing, ink_of<Kind>) : TallyImage{};
  // A flame that starts afresh takes many steps in one launch.
  const Row most_rows = most_rows_per_launch(ink_of<Kind>) / (std::is_same_v<Kind, Flame> ? 4 : 1);
  const Row launch_rows = std::min(most_rows, launcher.tuning().chunk_rows);
  auto* const points = mover.points;
  Trace* const traces = mover.traces;
  const Candidate best = launcher.reduce(count, launch_rows, [&](Row first, Row rows, Reduction reduction) {
    mover.first = first;
    mover.rows = static_cast<unsigned>(rows);
    mover.points = points + first;
    if (traces != nullptr) mover.traces = traces + first;
    if (!splats) return launcher.launch(move_to_sprites<Kind>, rows, mover, reduction);
    launcher.launch_blocks(move_to_splats<Kind>, divide_up(rows, batch_rows), mover, image, reduction);
    tallies.carry();
  });
  if (splats) tallies.resolve(static_cast<Splat*>(mover.drawing.canvas.data));
  return best;
}

}  // namespace

Candidate move_on_device(Launcher& launcher, const Scene& scene, float* coordinates, Trace* traces, Row count,
                         const std::optional<Ranking>& ranking, DeviceTallies& tallies,
                         const std::optional<Drawing>& drawing) {
  const auto move = [&]<class Kind>(const Kind& kind) -> Candidate {
    if constexpr (std::is_same_v<Kind, Primes>) {
      throw std::logic_error("the primes are sieved, not moved");
    } else {
      const Mover<Kind> mover{kind,
                              0,
                              0,
                              reinterpret_cast<typename Mover<Kind>::Value*>(coordinates),
                              traces,
                              ranking ? std::get<FrameRanking<Kind>>(*ranking) : FrameRanking<Kind>{},
                              drawing.value_or(Drawing{})};
      return move_scene(launcher, mover, count, tallies);
    }
  };
  const Candidate best = std::visit(move, scene);
  return ranking ? best : Candidate{};
}

void paint_on_device(Launcher& launcher, const Scene& scene, Row count, const Trace* traces, Paint* colors) {
  const auto paint = [&]<class Kind>(const Kind& kind) {
    if constexpr (Kind::painted) launcher.launch(paint_rows<Kind>, count, kind, count, traces, colors);
  };
  std::visit(paint, scene);
}

}  // namespace nearglow
