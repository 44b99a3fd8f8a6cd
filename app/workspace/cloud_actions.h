#pragma once

#include "app/workspace/workspace.h"

/// Actions that replace the points. If one fails, the old points stay and the workspace's messages say why.
namespace nearglow {

/// Starts the job that reads a source, in place of any other. When that has ended, it logs the source's notes
/// and hands it over. Every command, a drop and the dialog load through here.
void load(Workspace& workspace, const SourceSpec& spec, std::function<void(const SharedSource&)> on_loaded);

/// Loads a source and shows it.
void open(Workspace& workspace, const SourceSpec& spec, const RowSpec& rows = {});

void set_scene(Workspace& workspace, const SceneChoice& choice);
void set_backend(Workspace& workspace, Backend backend);

/// These need a scene, a flame and a file, in that order.
void set_count(Workspace& workspace, Row count);
void set_weights(Workspace& workspace, const FlameRecipe::Weights& weights);
void set_axes(Workspace& workspace, const std::vector<std::size_t>& axes);

}  // namespace nearglow
