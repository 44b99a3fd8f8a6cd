#pragma once

#include <imgui.h>

#include "core/text.h"

namespace nearglow {

inline float width_of(std::string_view text) {
  return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x;
}

/// Cut short, with dots, if it is wider than `room_px`.
inline std::string shortened(std::string_view text, float room_px) {
  if (width_of(text) <= room_px || text.empty()) return std::string(text);
  constexpr std::size_t more_than_fits = 200;
  do {
    text = first_bytes(text, std::min(text.size() - 1, more_than_fits));
  } while (!text.empty() && width_of(text) + width_of("...") > room_px);
  return std::string(text) + "...";
}

}  // namespace nearglow
