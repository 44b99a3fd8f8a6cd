#include "bench/cuda_peers.cuh"
#include "bench/sample_points.h"
#include "core/stopwatch.h"

namespace nearglow::bench {
namespace {

template <class Points>
__global__ void store(Points uniform, Aligned<typename Points::Value>* stored) {
  for (Row row = grid_thread(); row < uniform.count; row += grid_threads()) {
    stored[row].point = uniform[row];
  }
}

template <class Points>
std::vector<Timing> measure(Engine& engine, Launcher& launcher, const Points& uniform) {
  using Value = typename Points::Value;
  constexpr NumberType type = number_type_of<typename Points::Number>;
  const Device& device = launcher.device();
  const Row count = uniform.count;
  if (count > INT32_MAX) throw OutOfMemory("the baselines use 32-bit row indices");

  const auto stored = allocate_device<Aligned<Value>>(count, "the points");
  launcher.launch(store<Points>, count, uniform, stored.get());
  device.finish();
  const auto points =
      engine.load(Positions::interleaved(stored.get(), count, Points::dimensions, type, Memory::device));

  const KeyIterator<Value> keys(stored.get(), {Distance<typename Points::Number>(argmin_probe)});
  CubArgMin cub(device, keys, count);
  ThrustMinElement thrust(device, keys, count);
  TwoPasses two_passes(launcher, keys, count);

  const Row row = nearest_uniform_row(count, Points::dimensions, type);
  std::vector<Contender> contenders{
      checked("nearglow", row, [&] { return Search(argmin_probe).run(*points).value(); }),
      {"plain read", [&] { read_on_device(launcher, stored.get(), count * sizeof(Value)); }},
      checked("CUB ArgMin", row, std::ref(cub)),
      checked("thrust::min_element", row, std::ref(thrust)),
      checked("float atomics, two passes", row, [&] { return two_passes.template run<AtomicMinFloat>(); }),
      checked("integer atomics, two passes", row, [&] { return two_passes.template run<AtomicMinBits>(); })};
  for (Contender& contender : contenders) {
    contender.prepare = [] { NEARGLOW_CHECK(cudaDeviceSynchronize()); };
  }
  return time_all(contenders);
}

}  // namespace

void cuda_argmin(Engine& engine, const Options& options, Report& report) {
  const Device device;
  Launcher launcher(device, {});
  for_each_uniform_set(options, {100'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000},
                       [&](const auto& uniform) {
                         report.add(uniform.workload("argmin", engine), measure(engine, launcher, uniform));
                       });
}

void cuda_tiles(Engine& engine, const Options& options, Report& report) {
  const Device device;
  for (const Row count : options.counts_or({1'000'000'000})) {
    for (const char* name : {"uniform", "clusters"}) {
      try {
        if (count > INT32_MAX) throw OutOfMemory("CUB uses 32-bit row indices");
        const SceneChoice choice{name, count};
        const auto unsorted = still_points(engine, choice);
        const auto points = still_points(engine, choice);
        const Picks picks(*unsorted, 100);
        const Stopwatch watch;
        points->build_index(choice.bounds(), HUGE_VAL);
        const double sort_seconds = watch.seconds();

        const auto* stored = reinterpret_cast<const Aligned<glm::vec2>*>(unsorted->positions().axes[0]);
        CubArgMin cub(device, KeyIterator<glm::vec2>(stored, {Distance<float>(argmin_probe)}), count);
        const Workload workload{"pick among still points", engine.device_name(), name, count};
        const auto paged = engine.load(packed_copy(*unsorted));
        report.add(workload,
                   time_all({picks.round_robin("nearglow", *points),
                             picks.round_robin("packed, as a large file is", *paged),
                             checked("CUB ArgMin", unsorted->pick(Distance<float>(argmin_probe)).row,
                                     std::ref(cub))}));
        report.add_figure(workload, "sorting into tiles", 1000 * sort_seconds, "ms");
        const Stopwatch undoing;
        points->drop_index();
        report.add_figure(workload, "undoing that", 1000 * undoing.seconds(), "ms");
      } catch (const OutOfMemory& error) {
        Report::skip(name, error.what());
      }
    }
  }
}

double gpu_bytes_in_use() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  NEARGLOW_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  return static_cast<double>(total_bytes - free_bytes);
}

Timing time_gpu_read(const Positions& positions) {
  const Device device;
  Launcher launcher(device, {});
  const auto read = [&] {
    read_on_device(launcher, positions.axes[0], positions.count * positions.point_bytes());
  };
  return time_all({{"plain read", read}}, 0.1).front();
}

}  // namespace nearglow::bench
