#pragma once

#include "cuda/launcher.cuh"

namespace nearglow {

/// Rows in the order of a Hilbert curve. Equal points stay in the order of their rows.
struct DeviceOrder {
  const std::uint32_t* rows = nullptr;
  unsigned placed = 0;             ///< The rest, which have no position or are not kept, come last.
  std::uint32_t* spare = nullptr;  ///< Scratch memory for as many rows.
};

/// `kept` is empty, or RowSet::words() in device memory. The result lies in `scratch`. Throws OutOfMemory.
DeviceOrder sort_along_curve(Launcher& launcher, GrowingDeviceArray& scratch, const Positions& positions,
                             std::span<const std::uint64_t> kept, const ProgressRange& progress);

}  // namespace nearglow
