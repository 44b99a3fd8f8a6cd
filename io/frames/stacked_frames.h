#pragma once

#include "io/frames/trajectory.h"

namespace nearglow {

/// The frames of an array of T × N points. `stack` must have `stacked_frames`.
std::shared_ptr<Trajectory> trajectory_of_stack(Contents stack);

}  // namespace nearglow
