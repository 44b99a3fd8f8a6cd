#include <fmt/core.h>

#include "app/cli/commands/commands.h"
#include "app/render/gl/offscreen.h"
#include "app/render/movie.h"
#include "app/render/renderer.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// What changes from one picture to the next.
struct Script {
  double fps = 30;
  std::size_t pictures = 0;
  std::size_t first_frame = 0;
  std::size_t frames = 1;
  double orbit_degrees = 0;

  std::size_t frame_of(std::size_t picture) const { return first_frame + picture * frames / pictures; }
};

Script script_for(const Options& options, const Workspace& workspace) {
  const AnimationSpec& spec = options.animation;
  const SourceInfo& source = workspace.cloud().info();
  Script script;
  if (const Timeline* timeline = workspace.timeline()) {
    const std::size_t all = count_frames(*timeline->shown().source);
    const std::size_t last = spec.last_frame.value_or(all - 1);
    // A session shows where its user stopped, which is no reason to start there.
    script.first_frame = options.given.contains("--frame") ? timeline->shown().info().number : 0;
    if (last >= all || last < script.first_frame)
      throw UsageError(fmt::format("--last-frame must be from {} to {}", script.first_frame, all - 1));
    script.frames = last - script.first_frame + 1;
  }
  script.fps = options.view.playback.fps.value_or(script.fps);

  const bool is_still = workspace.timeline() == nullptr && source.motion != Motion::timed;
  script.orbit_degrees = spec.orbit_degrees.value_or(is_still ? 360 : 0);
  if (source.dimensions() == 2 && (is_still || spec.orbit_degrees)) {
    throw UsageError(fmt::format("{} is 2D, so there is no orbit{}", source.name,
                                 is_still ? ", and it does not move. --frames plays several files" : ""));
  }
  script.pictures =
      workspace.timeline() != nullptr && !spec.seconds && (script.frames > 1 || !spec.orbit_degrees)
          ? script.frames
          : std::max<std::size_t>(1, std::llround(spec.seconds.value_or(10) * script.fps));
  return script;
}

}  // namespace

void animate(const Options& options, Workspace& workspace) {
  check_movie(options.output);
  open(workspace, options.source, options.view);
  finish_jobs(workspace.jobs);
  const Script script = script_for(options, workspace);
  if (workspace.cloud().info().motion == Motion::timed && !workspace.rows().is_plain())
    tell_user("a scene's points are coloured and chosen where they start, and stay so as they move");
  lay_out_picture(options, workspace);
  ViewState& view = workspace.view;
  if (script.orbit_degrees != 0) view.make_room_to_turn();

  const OffscreenContext context;
  Renderer renderer({options.allow_interop});
  const std::unique_ptr<Movie> movie =
      start_movie(options.output, {view.viewport().size_px, script.fps, script.pictures});
  const Stopwatch watch;
  for (std::size_t picture = 0; picture < script.pictures; ++picture) {
    const double seconds = static_cast<double>(picture) / script.fps;
    if (Timeline* timeline = workspace.timeline()) timeline->seek(script.frame_of(picture));
    wait_for_frame(workspace, seconds);
    view.scene_seconds = options.view.scene_seconds + seconds;
    workspace.cloud().source()->update(workspace.cloud().points(), view.scene_seconds);
    movie->add(renderer.still_image(workspace, seconds));
    if (script.orbit_degrees != 0) view.turn(script.orbit_degrees / static_cast<double>(script.pictures));
    if (watch.seconds() > 0.4)
      show_progress("drawing", static_cast<double>(picture + 1) / static_cast<double>(script.pictures));
  }
  movie->finish();
  clear_progress();
  tell_user(fmt::format("saved {} to {}", counted(script.pictures, "frame"), printable(movie->name())));
}

}  // namespace nearglow
