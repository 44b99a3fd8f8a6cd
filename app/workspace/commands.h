#pragma once

#include "app/workspace/workspace.h"

namespace nearglow {

/// Does what a key or a button asks. app/ui/key_map.cpp has each command's keys and help.
void run_command(Workspace& workspace, Command command);

}  // namespace nearglow
