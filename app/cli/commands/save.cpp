
#include "app/cli/commands/commands.h"
#include "app/workspace/actions.h"
#include "app/workspace/session.h"
#include "io/output_file.h"

namespace nearglow {

void run_save(const Options& options, Workspace& workspace) {
  require_session_path(options.output);
  open(workspace, options.source, options.view);
  finish_jobs(workspace.jobs);
  // It has lost its selection and pins.
  if (options.source.session && workspace.document->path.empty())
    protect_source(options.source.session->path, options.output);
  tell_idle_flags(options, workspace.cloud().info(), workspace.rows().coloring.get());
  workspace.resize(options.view.size_px.value_or(usual_picture_px), 1);
  save_session(workspace, options.output);
  finish_jobs(workspace.jobs);
}

}  // namespace nearglow
