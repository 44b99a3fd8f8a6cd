#pragma once

#include <optional>

#include "app/workspace/cloud.h"
#include "app/workspace/view_state.h"

namespace nearglow {

/// What the user said about how to look at the data. Whatever is left empty is guessed from the data.
struct StanceOptions {
  std::optional<UpAxis> up;
  std::optional<Side> side;
  std::optional<double> vertical_scale;
  bool orthographic = false;
  std::optional<Pose> pose;

  std::optional<Aspect> aspect;
  std::optional<Bounds> bounds;
};

/// A camera that sees the data upright, from a good side and in proportion. It has yet to be fitted.
Camera first_camera(const Source& source, const Extent& extent, const StanceOptions& options);

/// Throws a UsageError if the options are for the other number of dimensions.
Outlook first_outlook(const Cloud& cloud, const StanceOptions& options);

}  // namespace nearglow
