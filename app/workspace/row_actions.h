#pragma once

#include "app/workspace/workspace.h"
#include "io/export/export.h"

/// Actions on the rows of a workspace that has points. Those that read a whole column run as jobs, and take
/// effect in a later update(). If one fails, nothing changes and the workspace's messages say why.
namespace nearglow {

/// With no column, the points get their own colours back.
void color(Workspace& workspace, const ColorRequest& request);
/// Goes `step` columns on, or back.
void color_next(Workspace& workspace, int step);

void filter(Workspace& workspace, const std::string& where);

/// Goes to the first row with this text, or to the next if the text is the same as before. No text ends the
/// search.
void search(Workspace& workspace, const std::string& text);
void next_match(Workspace& workspace);

void select(Workspace& workspace, const Enclosed& gesture);
/// Selects all rows that can be picked, except any in `left_out`.
void select_all(Workspace& workspace, const SharedRows& left_out = nullptr);

/// Starts a new summary if the selection or the columns on show have changed.
void update_summary(Workspace& workspace);

/// The selection, or else all rows that are kept.
CountedRows rows_to_export(const Workspace& workspace);
void export_to(Workspace& workspace, const std::string& path, const ExportOptions& options);

}  // namespace nearglow
