#include <filesystem>

#include "app/workspace/actions.h"
#include "app/workspace/session.h"
#include "core/text.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

/// The workspace as it is now. The result writes it, and may be called on any thread.
std::function<void(Progress&)> session_writer(const Workspace& workspace, const SessionOrigin& origin) {
  const Cloud& cloud = workspace.cloud();
  Session session{spec_of(cloud).value(), spec_of(workspace.view, workspace.rows(), cloud.info())};
  return [session, origin, identity = workspace.document->identity,
          source = cloud.source()](Progress& progress) {
    Session whole = session;
    SessionOrigin& stored = whole.source.session.emplace(origin);
    if (identity)
      stored.fingerprint =
          identity->fingerprint(source->info().records.table->stored(), ProgressRange(progress));
    write_session(std::move(whole));
  };
}

/// A session could not be opened on it.
bool is_empty_frame(const Cloud& cloud) {
  return cloud.info().motion == Motion::frames && cloud.info().bounds.value().points == 0;
}

}  // namespace

std::string why_no_session(const Cloud& cloud) {
  const std::optional<SourceSpec> spec = spec_of(cloud);
  if (!spec) return "a session cannot name another program's points. Export the rows instead";
  std::vector<std::string> paths = spec->file ? spec->file->given : std::vector<std::string>();
  if (spec->load.distance_to) paths.push_back(*spec->load.distance_to);
  for (const std::string& path : paths) {
    if (std::error_code ignored; path == "-" || std::filesystem::is_other(path, ignored))
      return "a session cannot name standard input or a pipe. Export the rows instead";
  }
  return "";
}

void check_session(const Workspace& workspace, const std::string& path) {
  if (const std::string why = why_no_session(workspace.cloud()); !why.empty()) throw Error(why);
  if (is_empty_frame(workspace.cloud()))
    throw Error("this frame has no points. Save the session from another");
  require_session_path(path);
  protect_sources(workspace.cloud(), path);
  require_writable(path);
}

void save_session(Workspace& workspace, const std::string& path) {
  check_session(workspace, path);
  // Two jobs could end in either order.
  if (!workspace.document->saving.expired()) throw Error("the session is still being saved");
  const auto whole_path = std::make_shared<const std::string>(std::filesystem::absolute(path).string());
  workspace.document->saving = whole_path;
  workspace.jobs.start(
      Job::Kind::save, "Saving " + path,
      [&workspace, whole_path, write = session_writer(workspace, {path}), document = workspace.document,
       annotations = workspace.cloud().annotations()](Progress& progress) {
        write(progress);
        return [&workspace, path = *whole_path, stamp = stamp_of(*whole_path), document, annotations] {
          document->path = path;
          document->stamp = stamp;
          document->saved_annotations = annotations;
          if (workspace.user_state) workspace.user_state->add_recent(path);
          workspace.messages.report_saved({.path = path, .is_session = true});
        };
      });
}

bool may_replace_session(const Workspace& workspace) {
  const Document& document = *workspace.document;
  const std::optional<FileStamp> stamp = stamp_of(document.path);
  return !document.path.empty() && (!stamp || stamp == document.stamp || !document.saving.expired());
}

void guard_annotations(Workspace& workspace, std::function<void()> action) {
  if (workspace.ui.is_interactive && workspace.has_unsaved_annotations()) {
    workspace.ui.after_saving = std::move(action);
  } else {
    workspace.messages.attempt(action);
  }
}

void update_backup(Workspace& workspace) {
  if (!workspace.user_state) return;
  UserState& state = *workspace.user_state;
  if (!workspace.has_unsaved_annotations()) {
    workspace.jobs.cancel(Job::Kind::backup);
    return state.remove_backup();
  }
  const SharedAnnotations& annotations = workspace.cloud().annotations();
  if (edition_of(annotations) == edition_of(state.backed_up) || is_empty_frame(workspace.cloud()) ||
      workspace.jobs.find(Job::Kind::backup) != nullptr)
    return;
  state.backed_up = annotations;
  if (!why_no_session(workspace.cloud()).empty()) return;
  workspace.messages.attempt([&] {
    const auto write =
        session_writer(workspace, {.path = state.backup_path(), .backup_of = workspace.document->path});
    workspace.jobs.start(Job::Kind::backup, "", [write](Progress& progress) {
      write(progress);
      return [] {};
    });
  });
}

}  // namespace nearglow
