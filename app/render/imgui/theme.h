#pragma once

#include <imgui.h>

namespace nearglow {

/// Sizes in the panel are given at display scale 1, where the font is this high.
inline constexpr float font_size = 16;

namespace theme {
inline constexpr ImU32 text = IM_COL32(224, 229, 240, 255);
inline constexpr ImU32 faint = IM_COL32(136, 146, 168, 255);
inline constexpr ImU32 glow = IM_COL32(255, 190, 102, 255);
inline constexpr ImU32 cool = IM_COL32(96, 176, 240, 255);
inline constexpr ImU32 alarm = IM_COL32(255, 138, 128, 255);
inline constexpr ImU32 pin = IM_COL32(255, 255, 255, 255);
inline constexpr ImU32 ground = IM_COL32(9, 11, 17, 255);  ///< As in shaders/common.glsl.
inline constexpr ImU32 card = IM_COL32(19, 23, 34, 255);
inline constexpr ImU32 well = IM_COL32(32, 38, 54, 255);
inline constexpr ImU32 hovered = IM_COL32(43, 51, 72, 255);
inline constexpr ImU32 chosen = IM_COL32(46, 78, 118, 255);
}  // namespace theme

/// Replaces ImGui's whole style.
void apply_theme(float scale);

}  // namespace nearglow
