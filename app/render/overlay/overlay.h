#pragma once

#include "app/render/overlay/legend.h"

/// All that is written over the points, in the window and in pictures alike. Only within an ImGui frame.
namespace nearglow {

bool has_overlay(const Workspace& workspace);

/// The title, the legend, the outline that is being drawn, and the parts below.
void draw_overlay_of(const Workspace& workspace, Legend& legend, std::optional<glm::dvec2> pointer_px);

/// Ticks and the columns' names, in the viewport's gutters.
void draw_axes(const Pen& pen, const Workspace& workspace);

/// In 3D, the directions of the axes and a scale bar.
void draw_triad(const Pen& pen, const Workspace& workspace);

/// The names of categories and annotations, on their clusters.
void draw_names(const Pen& pen, const Workspace& workspace);

/// Moves each label as little as it takes to clear those before it, and what is `taken`. One whose centre is
/// out of the room, or that finds no place nearby, gets none.
std::vector<std::optional<Area>> place_labels(std::span<const Area> wanted, const Area& room,
                                              std::vector<Area> taken = {});

/// The pins, with their trails and the distance between the last two, and a search's match.
void draw_markers(const Pen& pen, const Workspace& workspace);

/// A point's record, near `beside_px` and clear of the point.
void draw_tooltip(const Pen& pen, const Workspace& workspace, const Marker& point, glm::dvec2 beside_px);

/// The line that says what was just done.
void draw_notice(const Workspace& workspace);

}  // namespace nearglow
