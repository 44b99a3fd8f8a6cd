#include "mpi/job.h"

#include <csignal>
#include <cstdio>

#include "core/shards.h"
#include "core/system.h"
#include "cuda/cuda_engine.h"
#include "mpi/lanes.h"

namespace nearglow {
namespace {

/// Ranks that the launcher has left the same processors divide them, since each would otherwise start a
/// thread for every one.
void share_processors(MPI_Comm machine, int number, int count) {
  const std::vector<int> allowed = allowed_processors();
  if (allowed.empty()) return;
  using Range = std::array<int, 3>;
  const Range own{allowed.front(), allowed.back(), static_cast<int>(allowed.size())};
  std::vector<Range> all(count);
  MPI_Allgather(own.data(), 3, MPI_INT, all.data(), 3, MPI_INT, machine);
  const auto sharers = static_cast<std::size_t>(std::ranges::count(all, own));
  const auto place = static_cast<std::size_t>(std::count(all.begin(), all.begin() + number, own));
  if (sharers <= allowed.size()) {
    const RowRange part =
        range_at(even_starts(allowed.size(), static_cast<int>(sharers)), static_cast<int>(place));
    keep_to_processors(std::span(allowed).subspan(part.first, part.count));
  }
}

/// Gives the number of ranks on this machine.
int share_machine() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int number = 0;
  int count = 0;
  MPI_Comm_rank(machine, &number);
  MPI_Comm_size(machine, &count);
  share_processors(machine, number, count);
  choose_gpu(number);
  MPI_Comm_free(&machine);
  return count;
}

/// Procedures go by their numbers, and values by their bytes, so another build would misread them.
bool runs_one_program() {
  std::size_t summary = std::hash<std::string_view>()(NEARGLOW_VERSION);
  for (const Procedure procedure : procedures()) {
    summary = summary * 31 + (reinterpret_cast<std::uintptr_t>(procedure) -
                              reinterpret_cast<std::uintptr_t>(procedures().front()));
  }
  const std::vector<std::int64_t> all = Channel().all_gather(static_cast<std::int64_t>(summary));
  return std::ranges::count(all, all.front()) == std::ssize(all);
}

/// Empty if the job can run.
std::string_view why_not(int threading) {
  if (threading < MPI_THREAD_SERIALIZED)
    return "this MPI library does not allow threads (MPI_THREAD_SERIALIZED)";
  return runs_one_program() ? ""
                            : "the ranks run different builds of nearglow-mpi. Install the same one for all";
}

}  // namespace

int run_mpi_job(const std::function<int(Ranks&)>& program) {
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
  // MPI's handlers print a backtrace, where nearglow's name the file that a library has crashed on.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) {
    std::signal(signal, SIG_DFL);
  }
  const std::string_view fault = why_not(threading);
  // A load that was abandoned may outlive this function, and still release its shards.
  static auto* const lanes = new Lanes(share_machine());
  int status = 1;
  if (!fault.empty()) {
    if (lanes->rank() == 0) std::fprintf(stderr, "nearglow: %s\n", fault.data());
  } else if (lanes->rank() == 0) {
    status = program(*lanes);
    lanes->end(status);
  } else {
    status = lanes->serve();
    drop_all_shards();
  }
  MPI_Finalize();
  return status;
}

}  // namespace nearglow
