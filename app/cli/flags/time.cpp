#include "app/cli/options.h"
#include "core/text.h"

namespace nearglow {
namespace {

void add_pace_and_pin_flags(const Flags& flags, Playback& playback) {
  flags.number("--fps", "RATE", "Frames a second", Playback::least_fps, Playback::most_fps,
               [&](double fps) { playback.fps = fps; });
  flags.value("--trail", "FRAMES", "Draws the pinned points' paths this far back", "a count from 0 to 10000",
              [&](const std::string& text) {
                return (playback.trail_frames = parse_count(text).value_or(SIZE_MAX)) <=
                       Playback::most_trail_frames;
              });
  flags.toggle("--follow,!--no-follow", "Whether the camera moves with the last pin",
               [&](bool on) { playback.follows = on; });
}

}  // namespace

void add_playing_flags(const Flags& flags, Playback& playback) {
  add_pace_and_pin_flags(flags, playback);
  flags.toggle("--loop,!--no-loop", "Whether the first frame follows the last",
               [&](bool on) { playback.loops = on; });
}

void add_animation_flags(const Flags& flags, Options& options) {
  AnimationSpec& animation = options.animation;
  Flag animate =
      flags.toggle("--animate", "Writes a trajectory, a scene or an orbit, as numbered PNGs or a video",
                   [&](bool on) { animation.is_wanted = on; });
  const Flags of_animation = flags.with({.needs = animate});
  of_animation.value(
      "--last-frame", "N", "Where a trajectory ends; it starts at --frame", "a frame's number, from 0",
      [&](const std::string& text) { return (animation.last_frame = parse_count(text)).has_value(); });
  of_animation.number("--seconds", "LENGTH", "By default 10, or as long as the frames take", 0.001, 86'400,
                      [&](double seconds) { animation.seconds = seconds; });
  of_animation.number("--orbit", "DEGREES", "Turns a 3D view this far; a still cloud turns 360", -36'000,
                      36'000, [&](double degrees) { animation.orbit_degrees = degrees; });
  add_pace_and_pin_flags(flags, options.view.playback);
}

}  // namespace nearglow
