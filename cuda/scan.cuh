#pragma once

#include "core/engine.h"
#include "cuda/launcher.cuh"

namespace nearglow {

/// What plain_scan gives, for positions in device memory.
Candidate scan_on_device(Launcher& launcher, const Positions& positions, const Ranking& ranking);

}  // namespace nearglow
