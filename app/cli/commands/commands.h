#pragma once

#include "app/cli/options.h"

/// One function for each thing that the command line can ask for. They throw an Error if they fail.
namespace nearglow {

void run_view(const Options& options, Engines& engines);
void run_info(const Options& options, Engines& engines);
void run_query(const Options& options, Engines& engines);
void run_render(const Options& options, Engines& engines);
void run_export(const Options& options, Engines& engines);
void run_doctor(const Options& options, Engines& engines);

inline constexpr glm::ivec2 usual_picture_px(1600, 1000);

/// Draws one frame without a window, and saves it where the options say.
void render_to_file(const Options& options, Cloud cloud, RowState inquiry);

/// The file or the scene that the options name.
Source open_source(const Options& options);

/// The source, on the engine that the options call for.
Cloud open_cloud(const Options& options, Engines& engines);

}  // namespace nearglow
