#pragma once

#include "core/ranks.h"
#include "mpi/channel.h"

namespace nearglow {

/// Runs a procedure as one rank's part of a call, on a channel that is the call's own.
///
/// On rank 0 it gives every rank's result, or throws the error of the lowest that failed. There it also calls
/// `stop_others`, once, if it fails or is cancelled while they work. On other ranks it gives and throws
/// nothing.
std::vector<std::string> run_call(const Channel& channel, int ranks_on_machine, Procedure procedure,
                                  std::string arguments, const ProgressRange& progress,
                                  const std::function<void()>& stop_others = {});

}  // namespace nearglow
