#pragma once

#include <string>
#include <vector>

#include "core/extent.h"

namespace nearglow {

struct Tick {
  double value;
  std::string label;
};

/// Round numbers in a range, rising: at most `most_steps` + 1, and none if float64 has too few there.
std::vector<Tick> linear_ticks(Range range, int most_steps);

/// The same for a logarithmic scale, whose range is above 0.
std::vector<Tick> logarithmic_ticks(Range range, int most_steps);

}  // namespace nearglow
