// The parts of the panel, each without its heading.
#pragma once

#include "app/workspace/workspace.h"

namespace nearglow {

/// What the panel keeps between frames: text that is being typed, and what it leaves to its owner.
struct Forms {
  std::string search;
  std::string where;
  std::string applied_where;
  std::string export_path;
  bool asks_to_replace = false;
  bool has_just_asked = false;
  ExportOptions export_options;

  std::optional<Command> focus;   ///< The key that asked for a text box.
  std::vector<Command> commands;  ///< Of buttons that do what a key does.
};

void draw_scene_section(Workspace& workspace);
void draw_nearest_section(Workspace& workspace);
void draw_pins_section(Workspace& workspace, Forms& forms);
void draw_color_section(Workspace& workspace);
void draw_filter_section(Workspace& workspace, Forms& forms);
void draw_select_section(Workspace& workspace, Forms& forms);
void draw_save_section(Workspace& workspace, Forms& forms);
void draw_view_section(Workspace& workspace);
void draw_look_section(Viewer& viewer);
void draw_engine_section(Workspace& workspace);

/// A sheet of the keys, over the middle of the picture.
void draw_help(const Viewport& screen);

}  // namespace nearglow
