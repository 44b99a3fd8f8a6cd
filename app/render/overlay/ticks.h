#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/extent.h"
#include "dataset/time.h"

namespace nearglow {

struct Tick {
  double value;
  std::string label;
};

/// Round numbers in a range, rising: at most `most_steps` + 1, and none if float64 has too few there.
std::vector<Tick> linear_ticks(Range range, int most_steps);

/// The same for a logarithmic scale, whose range is above 0.
std::vector<Tick> logarithmic_ticks(Range range, int most_steps);

/// The same at round times, from microseconds to years. The range and the values are in the column's unit.
/// Times of day are labelled with their date at the first tick and wherever it changes.
std::vector<Tick> time_ticks(Range range, const TimeType& type, int most_steps);

inline std::vector<Tick> ticks_for(Range range, const std::optional<TimeType>& time, int most_steps) {
  return time ? time_ticks(range, *time, most_steps) : linear_ticks(range, most_steps);
}

}  // namespace nearglow
