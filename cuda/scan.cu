#include "cuda/passes.cuh"

#include "cuda/runner_up.cuh"
#include "cuda/vector_load.cuh"

namespace nearglow {
namespace {

/// The argmin of interleaved points, in a grid-stride loop. Each thread keeps `Width` vector loads in flight,
/// to saturate memory bandwidth.
template <int Width, class Value, class KeyOf>
__global__ void scan_packs(PackedPoints<Value> input, KeyOf key_of_point, TwoReductions reduction) {
  ThreadBestTwo best;
  const unsigned head_row = grid_thread();
  if (head_row < input.head_rows) best.offer(key_of_point(input.points[head_row]), head_row);

  for (unsigned first = blockIdx.x * blockDim.x * Width + threadIdx.x; first < input.packs;
       first += grid_threads() * Width) {
    // Loads past the end are clamped to the last pack: branchless, and a repeat cannot change a minimum.
    const auto index = [&](int i) { return min(first + i * blockDim.x, input.packs - 1); };
    Pack<Value> packs[Width];
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      packs[i] = input.load(index(i));
    }
#pragma unroll
    for (int i = 0; i < Width; ++i) {
      for (unsigned point = 0; point < Pack<Value>::rows; ++point) {
        best.offer(key_of_point(packs[i].points[point]), input.first_row_of(index(i)) + point);
      }
    }
  }

  const unsigned tail_row = input.first_row_of(input.packs) + grid_thread();
  if (tail_row < input.rows) best.offer(key_of_point(input.points[tail_row]), tail_row);
  reduction.finish(best);
}

/// The general argmin, for any layout (such as one array per axis) and for filtered points.
template <class Points, class KeyOf>
__global__ void scan_rows(Points points, const PackedColor* pick_mask, KeyOf key_of_point,
                          TwoReductions reduction) {
  ThreadBestTwo best;
#pragma unroll 4
  for (unsigned row = grid_thread(); row < points.count; row += grid_threads()) {
    const Key key = key_of_point(points[row]);
    best.offer(pick_mask == nullptr || key_of_point.admits(key, pick_mask[row]) ? key : no_key, row);
  }
  reduction.finish(best);
}

/// Small sets need enough threads to fill the GPU, and large ones need many loads in flight per thread.
template <class Value>
int best_width(unsigned packs) {
  constexpr unsigned threads_to_fill_gpu = 60'000;
  constexpr unsigned widest = Pack<Value>::words == 1 ? 8 : 2;
  return static_cast<int>(std::bit_floor(std::clamp(packs / threads_to_fill_gpu, 1U, widest)));
}

/// Launches the kernel that was compiled for `width`.
template <std::size_t Choice = 0, class Value, class KeyOf>
void launch_packs(Launcher& launcher, int width, const PackedPoints<Value>& input, const KeyOf& key_of_point,
                  TwoReductions reduction) {
  constexpr int compiled = CudaTuning::widths[Choice];
  if (width == compiled) {
    const Row threads = (input.packs + compiled - 1) / compiled;
    launcher.launch(scan_packs<compiled, Value, KeyOf>, threads, input, key_of_point, reduction);
  } else if constexpr (Choice + 1 < CudaTuning::widths.size()) {
    launch_packs<Choice + 1>(launcher, width, input, key_of_point, reduction);
  } else {
    throw std::logic_error("no scan is compiled for this width");
  }
}

template <class Points, class KeyOf>
void launch_scan(Launcher& launcher, const Points& chunk, const PackedColor* pick_mask,
                 const KeyOf& key_of_point, TwoReductions reduction) {
  using Value = typename Points::Value;
  if (const auto packed = PackedPoints<Value>::of(chunk); packed && pick_mask == nullptr) {
    const int width =
        launcher.tuning().width != 0 ? launcher.tuning().width : best_width<Value>(packed->packs);
    launch_packs(launcher, width, *packed, key_of_point, reduction);
  } else {
    launcher.launch(scan_rows<Points, KeyOf>, chunk.count, chunk, pick_mask, key_of_point, reduction);
  }
}

}  // namespace

PassResult scan_on_device(Launcher& launcher, const Positions& positions, const PackedColor* pick_mask,
                          const Metric& metric, bool wants_runner_up) {
  return with_types<PassResult>(positions, metric, [&](const auto& points, const auto& key_of_point) {
    return launcher.reduce_two(points.count, launcher.tuning().chunk_rows, wants_runner_up,
                               [&](Row first, Row rows, Reduction winner, Reduction runner_up) {
                                 launch_scan(launcher, points.slice(first, rows),
                                             pick_mask != nullptr ? pick_mask + first : nullptr, key_of_point,
                                             {winner, runner_up});
                               });
  });
}

}  // namespace nearglow
