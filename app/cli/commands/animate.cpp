#include <fmt/core.h>

#include <cstring>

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

/// Nobody is there to fit the view or the colours again, so they are chosen for frames from start to end.
void fit_all_frames(const Script& script, const CameraSpec& camera, Workspace& workspace) {
  constexpr std::size_t most_sampled = 5;
  const std::size_t sampled = std::min(script.frames, most_sampled);
  const FrameLoader loader(*workspace.timeline()->shown().source);
  const std::shared_ptr<const Coloring> shown = workspace.rows().coloring;
  const bool chooses_range = shown && !shown->request.range && workspace.rows().hidden.none();
  std::optional<Extent> extent;
  ColorRequest colors;
  Progress unwatched;
  for (std::size_t i = 0; sampled > 1 && i < sampled; ++i) {
    const auto frame =
        loader.load(script.first_frame + i * (script.frames - 1) / (sampled - 1), ProgressRange(unwatched));
    if (frame->dataset.bounds.points == 0) continue;
    const Extent own = frame->extent(Cloud(workspace.engines.get(Backend::cpu), frame, 0).points());
    if (extent) {
      extent->all.add(own.all);
      extent->robust_bounds.add(own.robust_bounds);
      extent->outline.insert(extent->outline.end(), own.outline.begin(), own.outline.end());
    } else {
      extent = own;
    }
    const Table& table = *frame->dataset.table;
    if (!chooses_range || std::ranges::count(table.names(), shown->request.column) == 0) continue;
    // A frame whose values do not suit the scale adds nothing.
    Messages().attempt([&] {
      const Coloring coloring = color_by(table, shown->request, ProgressRange(unwatched));
      if (coloring.scale == ColorScale::categories || coloring.origin != 0) return;
      const Range so_far = colors.range.value_or(coloring.range);
      colors = {shown->request.column, coloring.scale,
                Range{std::min(so_far.low, coloring.range.low), std::max(so_far.high, coloring.range.high)}};
    });
  }
  if (extent && !camera.bounds && !camera.pose) {
    // The count of one frame sizes the points.
    extent->all.points = workspace.view.extent().all.points;
    extent->robust_bounds.points = workspace.view.extent().robust_bounds.points;
    workspace.view.set_extent(*extent);
  }
  if (colors.range) color(workspace, colors);
  finish_jobs(workspace.jobs);
}

std::string title_for(std::string title, const FrameInfo& frame) {
  for (const auto& [mark, text] :
       {std::pair{"{frame}", std::to_string(frame.number)}, {"{label}", frame.label}}) {
    if (const std::size_t at = title.find(mark); at != std::string::npos)
      title.replace(at, std::strlen(mark), text);
  }
  return title;
}

}  // namespace

void animate(const Options& options, Workspace& workspace) {
  check_movie(options.output);
  open(workspace, options.source, options.view);
  finish_jobs(workspace.jobs);
  const Script script = script_for(options, workspace);
  if (workspace.timeline() != nullptr) fit_all_frames(script, options.view.camera, workspace);
  if (workspace.cloud().info().motion == Motion::timed && !workspace.rows().is_plain())
    tell_user("a scene's points are coloured and chosen where they start, and stay so as they move");
  lay_out_picture(options, workspace);
  ViewState& view = workspace.view;
  if (script.orbit_degrees != 0) view.make_room_to_turn();

  const OffscreenContext context;
  Renderer renderer({options.allow_interop});
  const std::unique_ptr<Movie> movie =
      start_movie(options.output, {view.viewport().size_px, script.fps, script.pictures});
  const std::string title = view.figure.title;
  const Stopwatch watch;
  for (std::size_t picture = 0; picture < script.pictures; ++picture) {
    const double seconds = static_cast<double>(picture) / script.fps;
    if (Timeline* timeline = workspace.timeline()) timeline->seek(script.frame_of(picture));
    wait_for_frame(workspace, seconds);
    if (const Timeline* timeline = workspace.timeline())
      view.figure.title = title_for(title, timeline->shown().info());
    view.scene_seconds = options.view.scene_seconds + seconds;
    workspace.cloud().update(view.scene_seconds);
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
