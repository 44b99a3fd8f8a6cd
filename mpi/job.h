#pragma once

#include <functional>

#include "core/ranks.h"

namespace nearglow {

/// Starts MPI and gives this rank its processors and its GPU. Rank 0 then runs `program`, while the others
/// answer its calls. All return its exit status.
int run_mpi_job(const std::function<int(Ranks&)>& program);

}  // namespace nearglow
