#pragma once

#include "app/workbench.h"

namespace nearglow {

/// Everything in the panel, from top to bottom.
void draw_sections(Workbench& workbench);

}  // namespace nearglow
