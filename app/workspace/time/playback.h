#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

namespace nearglow {

/// How a trajectory plays. The timeline's controls edit it directly.
struct Playback {
  static constexpr double least_fps = 0.1;
  static constexpr double most_fps = 1000;
  static constexpr std::size_t usual_trail_frames = 50;
  static constexpr std::size_t most_trail_frames = 10'000;

  bool plays = false;
  std::optional<double> fps;  ///< Empty chooses by the number of frames.
  bool loops = true;
  std::size_t trail_frames = 0;  ///< How far back the pins' paths are drawn.
  bool follows = false;          ///< Whether the camera moves with a pin.

  /// A short trajectory plays slowly enough to be seen.
  double fps_for(std::size_t frames) const {
    return fps.value_or(std::clamp(static_cast<double>(frames) / 2, 5.0, 30.0));
  }

  bool operator==(const Playback&) const = default;
};

}  // namespace nearglow
