#include <fmt/format.h>

#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>

#include "bench/benchmarks.h"
#include "bench/sample_files.h"
#include "io/frames/frame_loader.h"
#include "scenes/maths.h"

namespace nearglow::bench {
namespace {

/// The limit that the program sets on a machine with plenty of memory.
LoadOptions program_options() {
  return {.most_bytes_kept = MemoryBudgets().most_bytes_kept()};
}

FrameLoader loader_of(const Paths& paths) {
  LoadOptions options = program_options();
  options.files_are_frames = true;
  Progress progress;
  return FrameLoader(FileSource(load_dataset(paths, options, progress), paths.with_files(), options));
}

Row points_in_second_frame(const FrameLoader& loader) {
  Progress progress;
  return loader.load(1, ProgressRange(progress))->dataset.bounds.points;
}

/// Lines of a type, x, y, z and an id. The ids are out of order, as a parallel simulation writes them.
std::string atom_lines(Row atoms, char separator, bool has_id_first) {
  constexpr Row coprime_step = 2'147'483'647;
  std::string text;
  for (Row row = 0; row < atoms; ++row) {
    const Row id = 1 + row * coprime_step % atoms;
    if (has_id_first) fmt::format_to(std::back_inserter(text), "{}{}", id, separator);
    text += static_cast<char>('1' + row % 3);
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint32_t bits = random_bits(31, 3 * row + axis);
      fmt::format_to(std::back_inserter(text), "{}{}.{:04}", separator, bits % 90, bits / 90 % 10'000);
    }
    if (!has_id_first) fmt::format_to(std::back_inserter(text), "{}{}", separator, id);
    text += '\n';
  }
  return text;
}

/// Adds the wall times, and then the median processor times, which other programs disturb less.
void add_with_processor_times(const Workload& workload, std::vector<Contender> contenders, Report& report) {
  std::vector<std::vector<double>> seconds(contenders.size());
  auto next = seconds.begin();
  for (Contender& contender : contenders) {
    contender.run = [run = contender.run, &spent = *next++] {
      const std::clock_t start = std::clock();
      run();
      spent.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    };
  }
  report.add(workload, time_all(contenders, 2));
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    report.add_figure(workload, contenders[i].name, 1e3 * summarise("", seconds[i]).median_seconds,
                      "ms of processor time");
  }
}

void text_frames(const std::string& device, Row atoms, Report& report) {
  const TemporaryFile csv("csv");
  const TemporaryFile dump("lammpstrj");
  const TemporaryFile xyz("xyz");
  const auto write_twice = [](const std::string& path, const std::string& frame) {
    std::ofstream(path) << frame << frame;
  };
  std::ofstream(csv.path) << "id,type,x,y,z\n" << atom_lines(atoms, ',', /*has_id_first=*/true);
  write_twice(dump.path,
              fmt::format("ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{}\nITEM: BOX BOUNDS pp pp pp\n"
                          "0 90\n0 90\n0 90\nITEM: ATOMS id type x y z\n{}",
                          atoms, atom_lines(atoms, ' ', /*has_id_first=*/true)));
  write_twice(xyz.path, fmt::format("{}\nstep 0\n{}", atoms, atom_lines(atoms, ' ', /*has_id_first=*/false)));

  const FrameLoader dump_loader = loader_of(dump.path);
  const FrameLoader xyz_loader = loader_of(xyz.path);
  const auto load_csv = [&] {
    Progress progress;
    return load_dataset(csv.path, program_options(), progress).bounds.points;
  };
  add_with_processor_times(
      {"a frame", device, "text", atoms, static_cast<double>(std::filesystem::file_size(csv.path))},
      {checked("CSV", atoms, load_csv),
       checked("LAMMPS dump, with ids", atoms, [&] { return points_in_second_frame(dump_loader); }),
       checked("XYZ", atoms, [&] { return points_in_second_frame(xyz_loader); })},
      report);
}

void binary_frames(const std::string& device, const std::string& format, Row points, Report& report) {
  const std::array<SampleFile, 2> files{{{format, points}, {format, points}}};
  const FrameLoader loader = loader_of(Paths({files[0].path, files[1].path}));
  Buffer<char> bytes(std::filesystem::file_size(files[1].path), "the file");
  const auto read_bytes = [&] {
    return std::ifstream(files[1].path, std::ios::binary)
        .read(bytes.data(), std::ssize(bytes.span()))
        .gcount();
  };
  add_with_processor_times({"a frame", device, format, points, static_cast<double>(bytes.size())},
                           {checked("nearglow", points, [&] { return points_in_second_frame(loader); }),
                            checked("reading into one buffer", bytes.size(), read_bytes)},
                           report);
}

}  // namespace

void trajectories(Engine& engine, const Options& options, Report& report) {
  for (const Row points : options.counts_or({1'000'000, 10'000'000})) {
    text_frames(engine.device_name(), points, report);
    binary_frames(engine.device_name(), "npy", points, report);
    binary_frames(engine.device_name(), "ply", points, report);
  }
}

}  // namespace nearglow::bench
