#pragma once

#include "app/render/overlay/legend.h"

/// All that is written over the points, in the window and in pictures alike. Only within an ImGui frame.
namespace nearglow {

bool has_annotations(const Workspace& workspace);

/// The legend, the outline that is being drawn, and the three parts below.
void draw_annotations(const Workspace& workspace, Legend& legend, std::optional<glm::dvec2> pointer_px);

/// Ticks and the columns' names, in the viewport's gutters.
void draw_axes(const Pen& pen, const Workspace& workspace);

/// The pins, with the distance between the last two, and a search's match.
void draw_markers(const Pen& pen, const Workspace& workspace);

/// A point's record, near `beside_px` and clear of the point.
void draw_tooltip(const Pen& pen, const Workspace& workspace, const Marker& point, glm::dvec2 beside_px);

/// The line that says what was just done.
void draw_notice(const Workspace& workspace);

}  // namespace nearglow
