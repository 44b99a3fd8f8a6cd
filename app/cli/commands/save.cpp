#include <filesystem>

#include "app/cli/commands/commands.h"
#include "app/workspace/actions.h"
#include "app/workspace/session.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// A session other than the source is replaced only if that loses none of its names.
void protect_annotations(const Options& options, const SharedAnnotations& annotations) {
  if (std::error_code ignored;
      options.source.session &&
      std::filesystem::equivalent(options.source.session->path, options.output, ignored))
    return;
  std::vector<std::string> lost = annotation_names_in(options.output);
  std::erase_if(lost,
                [&](const std::string& name) { return annotations && annotations->find(name) != nullptr; });
  if (!lost.empty())
    throw Error(printable(options.output + ": its annotations would be lost (" + listed(lost) +
                          "). Delete it, or choose another name"));
}

}  // namespace

void run_save(const Options& options, Workspace& workspace) {
  require_session_path(options.output);
  open(workspace, options.source, options.view);
  finish_jobs(workspace.jobs);
  // It has lost its selection and pins.
  if (options.source.session && workspace.document->path.empty())
    protect_source(options.source.session->path, options.output);
  protect_annotations(options, workspace.cloud().annotations());
  tell_idle_flags(options, workspace.cloud().info(), workspace.rows().coloring.get());
  workspace.resize(options.view.size_px.value_or(usual_picture_px), 1);
  save_session(workspace, options.output);
  finish_jobs(workspace.jobs);
}

}  // namespace nearglow
