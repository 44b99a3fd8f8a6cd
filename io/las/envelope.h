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
  /// The payload of the last record in `bytes`, if the file holds waveforms. They may be most of the file, so
  /// this is a view into it.
  std::string_view waveforms;
};

/// Leaves out the records that describe where the points lie or how they are compressed.
LasEnvelope envelope_of(std::string_view file, const LasHeader& header);

/// For a new file of `points` points, with no records: LAS 1.2, which all programs read, if they fit in it.
LasEnvelope new_envelope(LasPointFormat format, const std::array<Scaling, 3>& axes, Row points);

}  // namespace nearglow
