#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "app/ui/app.h"
#include "app/ui/window.h"
#include "app/workspace/actions.h"
#include "bench/benchmarks.h"
#include "bench/sample_files.h"
#include "scenes/maths.h"

namespace nearglow::bench {
namespace {

constexpr glm::ivec2 playback_px(1920, 1080);

/// Plain frames have positions alone. The others also have an id and a type, by which they are coloured.
enum class Columns { plain_2d, plain_3d, typed, shuffled };

/// A folder of binary PLY frames. A few files take turns under many names, so all are in the page cache,
/// and no frame is shown twice.
class FrameFiles {
 public:
  static constexpr std::size_t frames = 200;
  static constexpr std::size_t files = 3;

  FrameFiles(Columns columns, Row rows) : columns_(columns), rows_(rows) {
    std::filesystem::create_directory(folder_.path);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      frame < files ? write(frame) : std::filesystem::create_hard_link(path(frame % files), path(frame));
    }
  }
  FrameFiles(const FrameFiles&) = delete;
  FrameFiles& operator=(const FrameFiles&) = delete;
  ~FrameFiles() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_.path, ignored);
  }

  const std::string& folder() const { return folder_.path; }
  std::string path(std::size_t frame) const { return fmt::format("{}/step_{}.ply", folder_.path, frame); }
  int dimensions() const { return columns_ == Columns::plain_2d ? 2 : 3; }
  bool has_types() const { return columns_ >= Columns::typed; }

  /// A parallel simulation writes its particles in another order each time.
  std::uint32_t id_of(std::size_t frame, Row row) const {
    constexpr std::array<Row, files> primes{1'000'000'007, 1'000'000'009, 1'000'000'021};
    return static_cast<std::uint32_t>(columns_ == Columns::shuffled ? row * primes.at(frame % files) % rows_
                                                                    : row);
  }

  glm::vec3 position_of(std::size_t frame, std::uint32_t id) const {
    glm::vec3 position(0);
    for (int axis = 0; axis < dimensions(); ++axis) {
      position[axis] =
          unit_fraction(random_bits(hash32(axis), id)) +
          0.01F * unit_fraction(random_bits(hash32(3 + 3 * static_cast<int>(frame % files) + axis), id));
    }
    return position;
  }

 private:
  void write(std::size_t frame) const {
    std::string bytes = fmt::format(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float "
        "y\n{}{}end_header\n",
        rows_, dimensions() == 3 ? "property float z\n" : "",
        has_types() ? "property uint id\nproperty uchar type\n" : "");
    for (Row row = 0; row < rows_; ++row) {
      const std::uint32_t id = id_of(frame, row);
      const glm::vec3 position = position_of(frame, id);
      bytes.append(reinterpret_cast<const char*>(&position), dimensions() * sizeof(float));
      if (has_types()) bytes.append(reinterpret_cast<const char*>(&id), sizeof(id)) += "\1\2\3"[id % 3];
    }
    if (!(std::ofstream(path(frame), std::ios::binary) << bytes << std::flush))
      throw Error(path(frame) + ": cannot be written");
  }

  TemporaryFile folder_{"frames"};
  Columns columns_;
  Row rows_;
};

void start_playing(Workspace& workspace, const FrameFiles& files) {
  workspace.ui.is_interactive = true;
  workspace.resize(playback_px, 1);
  ViewSpec view;
  if (files.has_types()) {
    view.rows.color.column = "type";
    view.rows.pins = {7};
  }
  open(workspace, {Paths(files.folder()), {.files_are_frames = true}}, view);
  while (!workspace.has_cloud() || !workspace.timeline()->count().is_final) {
    workspace.jobs.wait(0.01);
    workspace.update(0);
  }
  workspace.view.playback = {.plays = true, .fps = 60, .loops = false, .trail_frames = 50};
}

/// Holds the lit row against the CPU engine's in what was written, and the pin against its particle.
void check_played(const Workspace& workspace, const FrameFiles& files) {
  if (!workspace.messages.error.empty()) throw Error(workspace.messages.error);
  const std::size_t frame = workspace.timeline()->shown().info().number;
  std::vector<glm::vec3> written(workspace.cloud().info().rows);
  for (Row row = 0; row < written.size(); ++row) {
    written[row] = files.position_of(frame, files.id_of(frame, row));
  }
  Positions positions = Positions::interleaved(written.data(), written.size(), 3, NumberType::float32);
  positions.dimensions = files.dimensions();
  const Hover hover = workspace.highlights.hover().value();
  Engines on_cpu(Backend::cpu);
  const auto points = on_cpu.preferred().load(positions);
  require_answer("a frame's pick", hover.row, row_at(*points, workspace.view, hover.cursor_px).value());
  if (files.has_types())
    require_answer("the pin", files.id_of(frame, workspace.rows().pins.at(0)), files.id_of(0, 7));
}

/// `turn` makes one picture. The first frames are left out, since they were read while it stood still.
void play(Workspace& workspace, const FrameFiles& files, const Workload& workload, Report& report,
          const std::function<void()>& turn) {
  constexpr std::size_t warm_up = 20;
  std::vector<double> periods;
  std::vector<double> turns;
  Stopwatch since_last;
  for (std::size_t shown = 0; shown + 1 < FrameFiles::frames && workspace.is_playing();) {
    const double angle = static_cast<double>(shown) / 20;
    workspace.handle(CursorMoved{workspace.view.viewport().plot_area().centre_px() +
                                 200.0 * glm::dvec2(std::cos(angle), std::sin(angle))});
    const Stopwatch watch;
    turn();
    if (shown == workspace.timeline()->position()) {
      workspace.timeline()->wait();
      continue;
    }
    if (++shown > warm_up) {
      periods.push_back(since_last.seconds());
      turns.push_back(watch.seconds());
    }
    since_last = {};
  }
  check_played(workspace, files);

  std::string bytes(std::filesystem::file_size(files.path(0)), '\0');
  std::size_t reads = 0;
  const auto read = [&] {
    std::ifstream(files.path(reads++ % FrameFiles::files), std::ios::binary)
        .read(bytes.data(), std::ssize(bytes));
  };
  report.add(workload, {summarise("from frame to frame", periods), summarise("the window's thread", turns),
                        time_all({{"one thread's read of the file", read}}).front()});
  report.add_figure(
      workload, "mean rate",
      static_cast<double>(periods.size()) / std::accumulate(periods.begin(), periods.end(), 0.0), "fps");
}

/// All that a window does but OpenGL's part, as fast as it will go.
void play_without_opengl(Engines& engines, const FrameFiles& files, Workload workload, Report& report) {
  Workspace workspace(engines);
  start_playing(workspace, files);
  std::vector<Splat> splats(workspace.view.projection().pixels());
  double seconds = 0;
  workload.data += ", no OpenGL";
  play(workspace, files, workload, report, [&] {
    const std::size_t before = workspace.timeline()->position();
    workspace.update(seconds += 1);
    if (workspace.timeline()->position() == before) return;
    workspace.cloud().points().draw(
        {workspace.view.projection(), {splats.data()}, workspace.view.height_colors(), Form::splats});
    workspace.hover(std::nullopt, seconds);
  });
}

/// The timeline shows no more than 60 frames a second.
void play_in_window(Engines& engines, const FrameFiles& files, const Workload& workload, Report& report) {
  Window window(playback_px);
  window.set_vsync(false);
  Workspace workspace(engines);
  start_playing(workspace, files);
  App app(window, workspace);
  play(workspace, files, workload, report, [&] {
    window.wait_for_input(0);
    app.frame();
    window.present();
  });
}

}  // namespace

void playback(Backend backend, const Options& options, Report& report) {
  Engines engines(backend);
  constexpr std::array names{"2D", "3D", "3D, coloured", "3D, shuffled ids"};
  for (const Row count : options.counts_or({backend == Backend::cuda ? 10'000'000U : 1'000'000U})) {
    for (const Columns columns : {Columns::plain_2d, Columns::plain_3d, Columns::typed, Columns::shuffled}) {
      const FrameFiles files(columns, count);
      const Workload workload{"playing PLY frames", engines.preferred().device_name(),
                              names.at(static_cast<int>(columns)), count};
      play_without_opengl(engines, files, workload, report);
      try {
        play_in_window(engines, files, workload, report);
      } catch (const NoDisplay& why) {
        Report::skip("playing in a window", why.what());
      }
    }
  }
}

}  // namespace nearglow::bench
