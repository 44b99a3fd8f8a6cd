#pragma once

#include "core/engine.h"
#include "cuda/launcher.cuh"

namespace nearglow {

/// What plain_scan gives, for positions in device memory. `gates` is null, or has a paint for each that says
/// whether it can be picked.
Candidate scan_on_device(Launcher& launcher, const Positions& positions, const PackedColor* pick_mask,
                         const Metric& metric);

}  // namespace nearglow
