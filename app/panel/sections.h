#pragma once

#include "app/workbench.h"

namespace nearglow {

/// Everything in the panel, from top to bottom. `browse` is what its Open button does.
void draw_sections(Workbench& workbench, const std::function<void()>& browse);

}  // namespace nearglow
