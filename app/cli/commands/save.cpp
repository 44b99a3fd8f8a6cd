
#include "app/cli/commands/commands.h"
#include "app/workspace/actions.h"
#include "app/workspace/session.h"
#include "core/text.h"

namespace nearglow {

void run_save(const Options& options, Workspace& workspace) {
  if (!is_session_path(options.output))
    throw UsageError(printable(options.output) + ": a session's name must end in .nearglow");
  open(workspace, options.source, options.view);
  finish_jobs(workspace.jobs);
  tell_idle_flags(options, workspace.cloud().info(), workspace.rows().coloring.get());
  workspace.resize(options.view.size_px.value_or(usual_picture_px), 1);
  save_session(workspace, options.output);
  finish_jobs(workspace.jobs);
}

}  // namespace nearglow
