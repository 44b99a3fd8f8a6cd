#include "app/workspace/actions.h"

#include <filesystem>

#include "app/workspace/comparing.h"
#include "io/file_source.h"
#include "scenes/scene_source.h"

namespace nearglow {
namespace {

/// On the engine that is in use.
void show_scene(Workspace& workspace, const SceneChoice& choice, bool keep_view) {
  workspace.set_cloud(
      {workspace.cloud().engine(), std::make_shared<SceneSource>(choice), workspace.view.scene_seconds},
      {.k = workspace.rows().k}, keep_view);
}

}  // namespace

void load(Workspace& workspace, const SourceSpec& spec, std::function<void(const SharedSource&)> on_loaded) {
  const std::string title =
      "Reading " + (spec.file == "-" ? "standard input"
                                     : std::filesystem::path(spec.file.value_or("")).filename().string());
  const Backend backend = spec.load.distance_to ? workspace.engines.preferred().backend() : Backend::cpu;
  const auto read = [spec, backend,
                     may_fall_back = workspace.engines.may_fall_back()](Progress& progress) -> SharedSource {
    if (!spec.file) return std::make_shared<SceneSource>(spec.scene);
    if (spec.load.distance_to) return load_compared(*spec.file, spec.load, backend, may_fall_back, progress);
    return std::make_shared<FileSource>(load_dataset(*spec.file, spec.load, progress), spec.load);
  };
  workspace.jobs.start(Job::Kind::load, title,
                       [&workspace, read, on_loaded = std::move(on_loaded)](Progress& progress) {
                         const SharedSource source = read(progress);
                         return [&workspace, source, on_loaded] {
                           for (const std::string& note : source->info().notes) {
                             workspace.messages.log(source->info().name + ": " + note);
                           }
                           on_loaded(source);
                         };
                       });
}

void open(Workspace& workspace, const SourceSpec& spec, const RowSpec& rows) {
  load(workspace, spec, [&workspace, rows](const SharedSource& source) {
    Cloud cloud = Cloud::on_best(workspace.engines, source, workspace.view.scene_seconds);
    if (!cloud.why_slower().empty()) workspace.messages.log(cloud.why_slower() + ", so the CPU is used");
    RowState resolved = resolve(rows, cloud);
    workspace.set_cloud(std::move(cloud), std::move(resolved));
    // Pause a scene: a filter or a colouring is valid only for the current positions.
    if (source->info().is_generated() && !workspace.rows().is_plain()) workspace.view.paused = true;
  });
  // CUDA is slow to start, and can do so while the file is read.
  workspace.engines.preferred();
}

void set_scene(Workspace& workspace, const SceneChoice& choice) {
  if (workspace.messages.attempt([&] { show_scene(workspace, choice, false); }))
    workspace.view.paused = false;
}

void set_backend(Workspace& workspace, Backend backend) {
  const Cloud& cloud = workspace.cloud();
  if (backend == cloud.engine().backend()) return;
  workspace.messages.attempt([&] {
    if (!cloud.can_change_engine())
      throw Error("the engine cannot be changed for live points, or for points in their owner's GPU memory");
    workspace.set_cloud({workspace.engines.get(backend), cloud.source(), workspace.view.scene_seconds},
                        workspace.rows(), true);
  });
}

void set_count(Workspace& workspace, Row count) {
  SceneChoice choice = workspace.cloud().as<SceneSource>()->choice;
  if (count == choice.count) return;
  const auto show_count = [&](Row points) {
    choice.count = points;
    show_scene(workspace, choice, true);
  };
  workspace.messages.attempt([&, old_count = choice.count] {
    try {
      return show_count(count);
    } catch (const OutOfMemory&) {
      if (count > workspace.most_points()) throw;
    }
    // There is room for the new points, but not beside the old. Those can be made again, so they go first.
    show_count(1);
    try {
      show_count(count);
    } catch (const OutOfMemory&) {
      show_count(old_count);
      throw;
    }
  });
}

void set_weights(Workspace& workspace, const FlameRecipe::Weights& weights) {
  SceneChoice choice = workspace.cloud().as<SceneSource>()->choice;
  workspace.messages.attempt([&] {
    choice.flame =
        std::make_shared<const FlameRecipe>(choice.flame->name(), choice.flame->transforms(), weights);
    workspace.replace_source(std::make_shared<SceneSource>(choice));
    workspace.messages.error.clear();
  });
}

void set_axes(Workspace& workspace, const std::vector<std::size_t>& axes) {
  const auto file = std::dynamic_pointer_cast<const FileSource>(workspace.cloud().source());
  workspace.messages.error.clear();
  workspace.jobs.start(Job::Kind::axes, "Reading the axes", [&workspace, file, axes](Progress& progress) {
    return [&workspace,
            changed = std::make_shared<FileSource>(with_axes(file->dataset, axes, progress), file->options)] {
      RowState rows = workspace.rows();
      rows.search.match.reset();
      std::erase_if(rows.pins,
                    [&](Row row) { return !is_finite(point_at(*changed->info().positions, row)); });
      workspace.set_cloud({workspace.cloud().engine(), changed, 0}, std::move(rows));
    };
  });
}

}  // namespace nearglow
