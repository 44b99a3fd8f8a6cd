#include "app/workspace/actions.h"

namespace nearglow {
namespace {

void ask_for_pin(Workspace& workspace, const char* to_what) {
  if (workspace.rows().pin_count() == 0)
    workspace.messages.notice = std::string("Click a point to ") + to_what;
}

}  // namespace

void toggle_playing(Workspace& workspace) {
  Timeline* timeline = workspace.timeline();
  if (timeline == nullptr) return;
  Playback& playback = workspace.view.playback;
  playback.plays = !playback.plays;
  const Trajectory::Count count = timeline->count();
  if (playback.plays && count.is_final && timeline->position() + 1 == count.frames) timeline->seek(0);
}

void step_frame(Workspace& workspace, int frames) {
  if (workspace.timeline() == nullptr) return;
  workspace.view.playback.plays = false;
  workspace.timeline()->step(frames, workspace.view.playback.loops);
}

void toggle_trail(Workspace& workspace) {
  if (workspace.timeline() == nullptr) return;
  std::size_t& frames = workspace.view.playback.trail_frames;
  frames = frames == 0 ? Playback::usual_trail_frames : 0;
  if (frames > 0) ask_for_pin(workspace, "see its trail");
}

void toggle_follow(Workspace& workspace) {
  if (workspace.timeline() == nullptr) return;
  bool& follows = workspace.view.playback.follows;
  follows = !follows;
  if (follows) ask_for_pin(workspace, "follow it");
}

void wait_for_frame(Workspace& workspace, double now_seconds) {
  if (workspace.timeline() == nullptr) return;
  for (workspace.update_timeline(now_seconds); workspace.timeline()->is_seeking();
       workspace.update_timeline(now_seconds)) {
    workspace.timeline()->wait();
  }
}

}  // namespace nearglow
