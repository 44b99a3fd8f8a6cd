// The flags that several commands share.
#pragma once

#include "app/cli/flags/flags.h"
#include "app/cli/options.h"

namespace nearglow {

void add_backend_flag(const Flags& flags, Options& options);
void add_source_flags(const Flags& flags, Options& options);

/// Completes the scene once all flags are read. Throws a UsageError if they do not go together.
void complete_scene(Options& options);

void add_where_flag(const Flags& flags, RowSpec& rows);
/// All that the window and `render` have in common.
void add_picture_flags(const Flags& flags, Options& options);

}  // namespace nearglow
