#pragma once

#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/render/image.h"
#include "app/ui/display.h"
#include "app/workspace/actions.h"
#include "io/file_source.h"

/// One function for each thing that the command line can ask for. They throw an Error if they fail.
namespace nearglow {

void run_view(const Options& options, Workspace& workspace);
void run_serve(const Options& options, Workspace& workspace);
void run_info(const Options& options, Workspace& workspace);
void run_query(const Options& options, Workspace& workspace);
void run_render(const Options& options, Workspace& workspace);
void run_export(const Options& options, Workspace& workspace);
void run_save(const Options& options, Workspace& workspace);
void run_cache(const Options& options, Workspace& workspace);
void run_doctor(const Options& options, Workspace& workspace);

/// For a workspace that a user will work in: it gets backups and recent files.
void keep_user_state(Workspace& workspace);

/// Starts to open the source. A small file loads, and a bad one fails, before it returns.
void begin_opening(const Options& options, Workspace& workspace);

void run_until_closed(const Options& options, Workspace& workspace, Display& display);

inline constexpr glm::ivec2 usual_picture_px(1600, 1000);

/// Gives the workspace the size and the cursor that the options ask for, and waits for its trails.
void lay_out_picture(const Options& options, Workspace& workspace);

/// `render --animate`.
void animate(const Options& options, Workspace& workspace);

/// Draws the workspace without a window.
Image render_picture(const Options& options, Workspace& workspace);
/// The same, saved where the options say.
void render_to_file(const Options& options, Workspace& workspace);

/// Shows a progress bar for a load or a save that is taking long.
void show_progress(const JobQueue& jobs);

/// Waits for the jobs, showing their progress, and finishes them. Throws what they threw.
void finish_jobs(JobQueue& jobs);

/// Reads a trajectory to its end, and tells the user if that is faulty. `frame` is one of its frames.
std::size_t count_frames(const FileSource& frame);

/// Loads a source and waits for it, without putting it on an engine.
Loaded read_source(Workspace& workspace, const Options& options);

}  // namespace nearglow
