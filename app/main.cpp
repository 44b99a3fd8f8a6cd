#include "app/cli/program.h"
#include "app/hosted/pipe.h"

int main(int argc, char** argv) {
  using namespace nearglow;
  return argc == 2 && argv[1] == hosted_flag ? answer_standard_input() : run_program(argc, argv);
}
