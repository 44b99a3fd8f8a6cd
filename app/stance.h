#pragma once

#include <optional>

#include "app/subject.h"
#include "core/camera.h"
#include "core/overview.h"

namespace nearglow {

/// What the user said about how to look at 3D data. Whatever is left empty is guessed from the data.
struct StanceOptions {
  std::optional<UpAxis> up;
  std::optional<Side> side;
  std::optional<double> vertical_scale;
  bool orthographic = false;
};

/// A camera that sees the data upright, from a good side and in proportion. It has yet to be fitted.
Camera first_camera(const Source& source, const Overview& overview, const StanceOptions& options);

}  // namespace nearglow
