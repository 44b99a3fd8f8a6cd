// The parts of the panel, each without its heading.
#pragma once

#include "app/ui/panel/text_input.h"
#include "app/workspace/actions.h"

namespace nearglow {

/// What the panel keeps between frames, such as text that is being typed.
struct Forms {
  TextEntry count;
  TextEntry range;
  std::string search;
  bool awaits_search = false;
  std::string where;
  std::string applied_where;
  TextEntry palette;
  TextEntry section;
  std::string name;
  std::string opened_annotation;  ///< The one whose controls are on show.
  std::string new_name;
};

void draw_scene_section(Workspace& workspace, Forms& forms);
void draw_nearest_section(Workspace& workspace);
void draw_pins_section(Workspace& workspace);
void draw_color_section(Workspace& workspace, Forms& forms);
void draw_filter_section(Workspace& workspace, Forms& forms);
void draw_select_section(Workspace& workspace);
void draw_selection_section(Workspace& workspace, Forms& forms);
void draw_annotations_section(Workspace& workspace, Forms& forms);
void draw_cross_section(Workspace& workspace, Forms& forms);
void draw_save_section(Workspace& workspace);
void draw_figure_section(Workspace& workspace);
void draw_view_section(Workspace& workspace);
void draw_look_section(Workspace& workspace);
void draw_engine_section(Workspace& workspace);

/// The controls of a trajectory, in the viewport's strip for them. Returns where they are.
Area draw_timeline_bar(Workspace& workspace);
/// For the pins of a trajectory: their trails, and the camera that follows one.
void draw_following(Workspace& workspace);

/// Chooses among a file's sets of positions for the same rows, such as embeddings, if it has several.
void draw_positions_menu(Workspace& workspace);

/// A sheet of the keys, over the middle of the picture.
void draw_help(const Viewport& viewport);

}  // namespace nearglow
