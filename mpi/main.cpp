#include "app/cli/program.h"
#include "mpi/job.h"

int main(int argc, char** argv) {
  using namespace nearglow;
  return run_mpi_job([&](Ranks& ranks) { return run_program(argc, argv, &ranks); });
}
