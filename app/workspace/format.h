#pragma once

#include <fmt/format.h>

#include "core/offset.h"
#include "core/text.h"
#include "dataset/cells.h"

/// Values as text, for the panel, the overlay and the commands alike.
namespace nearglow {

/// About five significant digits, for a distance or a mean.
inline std::string format_measure(double value) {
  return std::abs(value) >= 1e5 && std::abs(value) < 1e12 ? fmt::format("{:.0f}", value)
                                                          : fmt::format("{:.5g}", value);
}

/// The shortest text that round-trips to the stored number.
inline std::string format_coordinate(double value, NumberType type) {
  return type == NumberType::float32 ? fmt::to_string(to_float(value)) : fmt::to_string(value);
}

/// One line that is safe to show.
inline std::string format_cell(const Cell& cell) {
  return printable(text_of(cell));
}

}  // namespace nearglow
