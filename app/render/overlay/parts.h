#pragma once

#include "app/render/overlay/pen.h"
#include "app/render/renderer.h"

namespace nearglow {

/// Ticks and the columns' names, in the screen's gutters.
void draw_axes(const Pen& pen, const Viewer& viewer);

/// The pins, with the distance between the last two, and a search's match.
void draw_markers(const Pen& pen, const Viewer& viewer);

/// A point's record, near `beside_px` and clear of the point.
void draw_tooltip(const Pen& pen, const Viewer& viewer, const Marker& point, glm::dvec2 beside_px);

}  // namespace nearglow
