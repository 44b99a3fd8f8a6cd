#pragma once

#include "app/workspace/workspace.h"
#include "io/export/export.h"

/// What can be done to a workspace. If an action fails, nothing changes and the workspace's messages say why.
namespace nearglow {

/// Does what a key or a button asks. app/ui/key_map.cpp has each command's keys and help.
void run_command(Workspace& workspace, Command command);

// Actions that replace the points, in cloud_actions.cpp.

/// A source that has been read.
struct Loaded {
  SharedSource source;
  std::shared_ptr<FileIdentity> identity;

  /// If a session's source has other rows than before, `rows` has lost all that is keyed by row, and
  /// `warning` says so.
  RowSpec rows;
  std::string warning;
  bool has_lost_rows = false;  ///< The session had some of that.
};

/// Starts the job that reads a source, in place of any other. When that has ended, it logs the source's notes
/// and hands it over. Every command, a drop and the dialog load through here.
void load(Workspace& workspace, const SourceSpec& spec, const RowSpec& rows,
          std::function<void(const Loaded&)> on_loaded, std::shared_ptr<Preview> preview = nullptr);

/// Loads a source and shows it, in a window with a preview meanwhile. Of the view it takes the rows, and for
/// a session all the rest too.
void open(Workspace& workspace, const SourceSpec& spec, const ViewSpec& view = {});

/// Opens files or a session that the user has chosen, once unsaved annotations are dealt with.
void open_file(Workspace& workspace, const Paths& paths);
/// Opens the files of the set on show as frames.
void open_as_frames(Workspace& workspace);
void set_scene(Workspace& workspace, const SceneChoice& choice);
void set_backend(Workspace& workspace, Backend backend);

/// These need a scene, a flame and a file, in that order.
void set_count(Workspace& workspace, Row count);
void set_weights(Workspace& workspace, const FlameRecipe::Weights& weights);
void set_axes(Workspace& workspace, const std::vector<std::size_t>& axes);

// Actions on rows, in row_actions.cpp. They need points. Those that read a whole column run as jobs, and take
// effect in a later update().

/// With no column, the points get their own colours back.
void color(Workspace& workspace, const ColorRequest& request);
/// Goes `step` columns on, or back.
void color_next(Workspace& workspace, int step);

/// False if the text is no filter, for the reason in Messages::filter_error.
bool filter(Workspace& workspace, const std::string& where);

/// Goes to the first row with this text, or to the next if the text is the same as before. No text ends the
/// search.
void search(Workspace& workspace, const std::string& text);
void next_match(Workspace& workspace);

/// Pins a row or unpins it, and says so if the oldest pin has to go.
void toggle_pin(Workspace& workspace, Row row);

void select(Workspace& workspace, const Enclosed& gesture);
/// Selects all rows that can be picked, except any in `left_out`.
void select_all(Workspace& workspace, const SharedRows& left_out = nullptr);

/// Selects the kept rows of a category.
void select_category(Workspace& workspace, std::uint8_t code, Combine combine);

/// Names the selected rows, or with no name takes theirs away.
void annotate(Workspace& workspace, const std::string& name);

/// Renews what was made from the column of annotations, once that has changed.
void follow_annotations(Workspace& workspace);

/// Starts a new summary if the selection or the columns on show have changed.
void update_summary(Workspace& workspace);

/// The selection, or else all rows that are kept.
CountedRows rows_to_export(const Workspace& workspace);
/// Throws an Error if it is plain already that an export to this path would fail.
void check_export(const Workspace& workspace, const std::string& path);
void export_to(Workspace& workspace, const std::string& path, ExportOptions options);

// Sections, in section_actions.cpp.

/// Drops any section, looks from the top, and has the next drag draw a line.
void begin_section(Workspace& workspace);
void cut_section(Workspace& workspace, const Sliced& line);

/// Keeps the points of a section and looks at them, or with none goes back to the view before.
void set_section(Workspace& workspace, const std::optional<Section>& section);

/// Moves it sideways by this many times its width.
void step_section(Workspace& workspace, int steps);

/// Reads "X1,Y1,X2,Y2,WIDTH".
std::optional<Section> parse_section(std::string_view text, int up_axis);

// Trajectories, in time/time_actions.cpp. With other points these do nothing.

/// At the end of a trajectory that does not loop, playing starts again.
void toggle_playing(Workspace& workspace);
/// Pauses, and goes this many frames on, or back.
void step_frame(Workspace& workspace, int frames);
void toggle_trail(Workspace& workspace);
void toggle_follow(Workspace& workspace);

/// Waits until the frame that was asked for is on show, with its trails. Throws an Error if it cannot be.
void wait_for_frame(Workspace& workspace, double now_seconds);

// Sessions, in session_actions.cpp.

/// Why no session can name these points, or nothing.
std::string why_no_session(const Cloud& cloud);

/// Throws an Error if it is plain already that saving a session to this path would fail.
void check_session(const Workspace& workspace, const std::string& path);
void save_session(Workspace& workspace, const std::string& path);

/// Throws a UsageError if `path` is one of the files that the points were read from.
void protect_sources(const Cloud& cloud, const std::string& path);

/// Whether the rows have a session file, which nothing else has written since it was read or saved.
bool may_replace_session(const Workspace& workspace);

/// Does `action`, after asking the user about any annotations that are unsaved.
void guard_annotations(Workspace& workspace, std::function<void()> action);

/// Keeps the backup in step with the annotations that are unsaved.
void update_backup(Workspace& workspace);

}  // namespace nearglow
