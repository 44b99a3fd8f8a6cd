#pragma once

#include "app/workspace/view_state.h"
#include "dataset/source.h"

namespace nearglow {

/// A camera that sees the data upright, from a good side and in proportion. It has yet to be fitted.
Camera first_camera(const SourceInfo& source, const Extent& extent, const CameraSpec& spec);

/// Frames points that are shown for the first time. Throws a UsageError if the spec is for the other number
/// of dimensions.
void show_first_view(ViewState& view, const SourceInfo& source, Extent extent, CameraSpec spec);

}  // namespace nearglow
