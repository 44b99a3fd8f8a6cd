#pragma once

namespace nearglow {

class Ranks;

/// Does what the command line asks, tells the user of any failure, and gives the exit status. With `ranks`,
/// this is rank 0.
int run_program(int argc, const char* const* argv, Ranks* ranks = nullptr);

}  // namespace nearglow
