#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "app/render/gl/engine_buffer.h"
#include "app/render/gl/offscreen.h"
#include "core/system.h"
#include "core/text.h"

namespace nearglow {
namespace {

void print(std::string_view label, const std::string& value) {
  print_line(fmt::format("{:<11} {}", label, printable(value)));
}

/// Whether the engine gives the plain loop's answer, in every number type and dimension and at awkward sizes.
bool reduces_correctly(Engine& engine) {
  constexpr Row most = 1'000'003;
  bool correct = true;
  for (const NumberType type : {NumberType::float32, NumberType::float64}) {
    for (const int dimensions : {2, 3}) {
      PointArray array(most, dimensions, type);
      with_type(array.positions(), [&]<class Points>(const Points& all) {
        using Number = typename Points::Number;
        Row index = 0;
        for (Number& coordinate : array.coordinates<Number>()) {
          coordinate = unit_fraction(random_bits(1, index++));
        }
        const Distance<Number> distance({{0.3, 0.7, 0.4}});
        for (const Row count : {Row{1}, Row{33}, Row{4097}, most}) {
          const Points part = all.slice(0, count);
          correct = correct && engine.load(part)->pick(distance) == plain_scan(part, distance);
        }
      });
    }
  }
  return correct;
}

void print_opengl(Engine* cuda) {
  try {
    const OffscreenContext context;
    print("OpenGL", gl_renderer() + " (without a window)");
    if (cuda == nullptr) return;
    const EngineBuffer buffer(*cuda, sizeof(Sprite), "a trial", true);
    print("interop", buffer.is_shared() ? "works" : "no: " + buffer.why_not_shared());
  } catch (const Error& error) {
    print("OpenGL", error.what());
  }
}

}  // namespace

void run_doctor(const Options& options, Workspace& workspace) {
  Engines& engines = workspace.engines;
  print("nearglow", NEARGLOW_VERSION);
  std::vector<Engine*> usable{&engines.get(Backend::cpu)};
  print("CPU", fmt::format("{}, {} free", usable.front()->device_name(),
                           format_bytes(static_cast<double>(free_host_bytes()))));
  Engine* cuda = nullptr;
  if (options.backend != Backend::cpu) {
    if (engines.why_no_cuda().empty()) cuda = usable.emplace_back(&engines.get(Backend::cuda));
    print("CUDA", cuda != nullptr ? cuda->device_name() : "no: " + engines.why_no_cuda());
  }
  print_opengl(cuda);
  print("display", has_display() ? "yes" : "none");
  print("formats", fmt::to_string(fmt::join(readable_formats(), ", ")));
  print("HDF5", hdf5_status());
  print("scenes", fmt::to_string(fmt::join(scene_names(), ", ")));

  for (Engine* engine : usable) {
    const std::string_view name = backend_name(engine->backend());
    if (!reduces_correctly(*engine))
      throw Error(fmt::format("the {} engine's reduction differs from a plain loop", name));
    print("reduction", fmt::format("{} agrees with a plain loop", name));
  }
}

}  // namespace nearglow
