#pragma once

#include <array>
#include <string>
#include <string_view>

#include "io/las/header.h"

namespace nearglow {

/// All of a LAS file but its points.
struct LasEnvelope {
  /// An uncompressed file with no points. Its counts and bounds are not filled in.
  std::string bytes;
  /// The payload of the last record in `bytes`, or null if the file holds no waveforms. They may be most of
  /// the file, so they are not copied.
  SharedBytes waveforms;
};

/// Leaves out the records that describe where the points lie or how they are compressed.
LasEnvelope envelope_of(const SharedBytes& file, const LasHeader& header);

/// For a new file of `points` points, with no records: LAS 1.2, which all programs read, if they fit in it.
LasEnvelope new_envelope(LasPointFormat format, const std::array<Scaling, 3>& axes, Row points);

}  // namespace nearglow
