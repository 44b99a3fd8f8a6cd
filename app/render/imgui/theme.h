#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "app/workspace/view_state.h"

namespace nearglow {

/// Sizes in the panel are given at display scale 1, where the font is this high.
inline constexpr float font_size = 16;
inline constexpr float title_font_size = 23;

/// The colours in use, which use_theme sets. Like ImGui's own state, they are process-wide.
namespace theme {

inline ImU32 text;
inline ImU32 faint;
inline ImU32 glow;
inline ImU32 cool;
inline ImU32 alarm;
inline ImU32 pin;
inline ImU32 ground;
inline ImU32 dimmed;  ///< Points that a filter has left out.
inline ImU32 card;
inline ImU32 well;
inline ImU32 hovered;
inline ImU32 chosen;

}  // namespace theme

void use_theme(Theme wanted);

/// Replaces ImGui's whole style.
void apply_theme(float scale);

/// From 0 to 1.
glm::vec3 rgb_of(ImU32 color);

/// How far a colour that equals the ground is moved off it, and the distance from which colours stay as they
/// are.
inline constexpr glm::vec2 palette_lift(0.18F, 0.25F);

/// A palette's colour as its points are drawn.
ImU32 visible_on_ground(PackedColor color);

}  // namespace nearglow
