// Times nearglow-mpi's parts. Run it under mpirun, with any number of ranks.

#include <fmt/core.h>
#include <mpi.h>

#include <CLI/CLI.hpp>

#include "app/workspace/actions.h"
#include "app/workspace/sharded/picture_merger.h"
#include "bench/memory.h"
#include "bench/report.h"
#include "core/rank_calls.h"
#include "core/text.h"
#include "cpu/passes.h"
#include "mpi/job.h"
#include "packed/cache.h"

namespace nearglow::bench {
namespace {

constexpr glm::ivec2 frame_px(1920, 1080);
constexpr std::size_t frame_pixels = std::size_t{1920} * 1080;

struct RanksRequest {
  std::vector<std::string> works{"points", "merge"};
  std::string backend = "cpu";
  std::string count = "100M";
  std::string file;
  SourceSpec source{.scene = {"uniform"}};
  ViewSpec view;
  bool sorts = false;
  bool has_peer = true;
  bool json = false;
};

std::uint64_t checksum_of_splats(const Buffer<Splat>& splats) {
  return checksum_of({reinterpret_cast<const char*>(splats.data()), splats.span().size_bytes()});
}

/// Points on show in a workspace, with no OpenGL.
class Shown {
 public:
  Shown(Engines& engines, const RanksRequest& request) : workspace_(engines, request.view) {
    open(workspace_, request.source, request.view);
    workspace_.jobs.wait(1e6);
    workspace_.finish_jobs();
    workspace_.resize(frame_px, 1);
    while (request.sorts && points().info().indexed_share < 1)
      points().build_index(workspace_.view.extent().robust_bounds, 1);
    draw();
  }

  PointSet& points() const { return workspace_.cloud().points(); }
  std::uint64_t checksum() const { return checksum_of_splats(splats_); }

  void draw() {
    const ViewState& view = workspace_.view;
    points().draw({view.projection(), {splats_.data()}, view.height_colors(), Form::splats});
  }

  Row pick() const { return row_at(points(), workspace_.view, glm::dvec2(frame_px) * 0.55).value(); }

 private:
  Workspace workspace_;
  Buffer<Splat> splats_{frame_pixels, "the picture"};
};

double peak_of_rank(Rank& /*rank*/) {
  return status_bytes("VmHWM:");
}

void time_points(Ranks& ranks, const RanksRequest& request, Report& report) {
  const Backend backend = request.backend == "cuda" ? Backend::cuda : Backend::cpu;
  Engines shared_engines(backend, {}, &ranks);
  const Shares nobody(ranks);
  const std::vector<double> before = call_ranks<peak_of_rank>(nobody);
  Shown shared(shared_engines, request);
  std::vector<double> peaks = call_ranks<peak_of_rank>(nobody);
  std::ranges::transform(peaks, before, peaks.begin(), std::minus());

  const std::string name = counted(ranks.count(), "rank");
  std::vector<Contender> draws{{name, [&] { shared.draw(); }}};
  std::vector<Contender> picks{checked(name, shared.pick(), [&] { return shared.pick(); })};
  Engines own_engines(backend);
  std::optional<Shown> alone;
  if (request.has_peer) {
    require_answer(name, shared.checksum(), alone.emplace(own_engines, request).checksum());
    draws.push_back({"rank 0 alone, with no MPI", [&] { alone->draw(); }});
    picks.push_back(checked("rank 0 alone, with no MPI", shared.pick(), [&] { return alone->pick(); }));
  }
  Workload workload{"draw", own_engines.preferred().device_name(),
                    request.file.empty() ? request.source.scene.name : request.file,
                    shared.points().info().count};
  report.add(workload, time_all(draws, 2));
  report.add_figure(workload, "peak memory of rank 0", peaks.front() / 1e6, "MB");
  report.add_figure(workload, "peak memory of any rank", std::ranges::max(peaks) / 1e6, "MB");
  workload.work = "pick";
  report.add(workload, time_all(picks, 1));
}

/// A rank's picture, in which every pixel has points, and the ways to merge it.
class MergeTrial {
 public:
  MergeTrial(const Rank& rank, AccumulateMode mode) : mode_(mode) {
    const std::span bytes = merger_.sums_for(frame_pixels, mode, 1);
    sums_ = {reinterpret_cast<std::uint64_t*>(bytes.data()), bytes.size() / sizeof(std::uint64_t)};
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      sums_[i] = 1 + random_bits(rank.number + 1, i) % 200;
    }
  }

  void merge(Rank& rank) { merger_.merge(rank, splats_.data()); }

  /// In pieces that stay in the cache, which is MPI_Reduce's fastest way.
  void reduce(const Rank& rank) {
    constexpr std::size_t piece_pixels = 8 << 10;
    const std::size_t words = sums_.size() / frame_pixels;
    std::vector<std::uint64_t> piece(piece_pixels * words);
    for (std::size_t first = 0; first < frame_pixels; first += piece_pixels) {
      const std::size_t count = std::min(piece_pixels, frame_pixels - first);
      MPI_Reduce(&sums_[first * words], piece.data(), static_cast<int>(count * words), MPI_UINT64_T,
                 mode_ == AccumulateMode::depth ? MPI_MAX : MPI_SUM, 0, MPI_COMM_WORLD);
      if (rank.number > 0) continue;
      std::fill_n(&splats_[first], count, 0);
      resolve_sums(piece.data(), mode_, 0, count, &splats_[first]);
    }
  }

  std::uint64_t checksum() const { return checksum_of_splats(splats_); }
  void forget() { std::ranges::fill(splats_.span(), 0); }

 private:
  AccumulateMode mode_;
  PictureMerger merger_;
  std::span<std::uint64_t> sums_;
  Buffer<Splat> splats_{frame_pixels, "the picture"};
};

std::shared_ptr<MergeTrial> start_trial(Rank& rank, AccumulateMode mode) {
  return std::make_shared<MergeTrial>(rank, mode);
}

void run_trial(Rank& rank, Shard<MergeTrial> trial, bool by_reduce) {
  by_reduce ? trial->reduce(rank) : trial->merge(rank);
}

void time_merges(Ranks& ranks, Report& report) {
  using enum AccumulateMode;
  const auto nobody = std::make_shared<const Shares>(ranks);
  const std::string device = fmt::format("{} of {}", counted(ranks.count(), "rank"),
                                         Engines(Backend::cpu).preferred().device_name());
  for (const auto& [mode, name] :
       {std::pair(count, "counts"), {depth, "depths"}, {shade, "shades"}, {color, "colours"}}) {
    const Sharded<MergeTrial> trial = make_shards<start_trial>(nobody, mode);
    const Contender direct{"nearglow", [&] { call_ranks<run_trial>(*nobody, trial, false); }};
    const Contender reduce{"MPI_Reduce", [&] { call_ranks<run_trial>(*nobody, trial, true); }};
    reduce.run();
    const std::uint64_t expected = trial.first().checksum();
    trial.first().forget();
    direct.run();
    require_answer(direct.name, trial.first().checksum(), expected);
    report.add({"merge 1920×1080", device, name}, time_all({direct, reduce}, 1));
  }
}

int parse_and_run(int argc, char** argv, Ranks& ranks) {
  RanksRequest request;
  CLI::App app("Times points that are divided among MPI ranks, and checks every answer.");
  app.add_option("work", request.works, "What to time (default: all)")->check(CLI::IsMember(request.works));
  app.add_option("--backend", request.backend)->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--points", request.count, "A scene's count, such as 100M");
  app.add_option("--scene", request.source.scene.name);
  app.add_option("--file", request.file, "In place of a scene");
  app.add_option("--color", request.view.rows.color.column);
  app.add_option("--where", request.view.rows.where);
  app.add_flag("--sorted", request.sorts, "Builds the BVH first, as the window does");
  app.add_flag("!--no-peer", request.has_peer, "For more points than rank 0 has room for");
  app.add_flag("--json", request.json, "One JSON object per line");
  CLI11_PARSE(app, argc, argv);
  request.source.scene.count = parse_count(request.count).value_or(0);
  if (request.source.scene.count == 0) throw UsageError("--points needs a count");
  if (!request.file.empty()) request.source.file = request.file;

  Report report(request.json);
  for (const std::string& work : request.works) {
    work == "points" ? time_points(ranks, request, report) : time_merges(ranks, report);
  }
  return 0;
}

}  // namespace
}  // namespace nearglow::bench

int main(int argc, char** argv) {
  return nearglow::run_mpi_job([&](nearglow::Ranks& ranks) {
    try {
      return nearglow::bench::parse_and_run(argc, argv, ranks);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "nearglow_ranks_bench: %s\n", error.what());
      return 1;
    }
  });
}
