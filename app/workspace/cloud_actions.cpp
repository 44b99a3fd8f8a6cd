#include "app/workspace/actions.h"

#include <fmt/core.h>

#include <filesystem>

#include "app/workspace/comparing.h"
#include "app/workspace/load_preview.h"
#include "app/workspace/session.h"
#include "core/sharded_rows.h"
#include "core/text.h"
#include "io/file_source.h"
#include "io/output_file.h"
#include "scenes/scene_source.h"

namespace nearglow {
namespace {

/// On the engine that is in use.
void show_scene(Workspace& workspace, const SceneChoice& choice, bool keep_view) {
  workspace.set_cloud(
      {workspace.cloud().engine(), std::make_shared<SceneSource>(choice, workspace.engines.ranks()),
       workspace.view.scene_seconds},
      {.k = workspace.rows().k}, keep_view);
}

/// Takes from the spec what is keyed by row, if the session's source no longer has the same rows.
void check_rows(const SessionOrigin& session, Loaded& loaded, Progress& progress) {
  const SourceInfo& source = loaded.source->info();
  const bool has_as_many = session.fingerprint.value().rows == source.rows;
  if (session.trusts_rows && has_as_many) return;
  const std::string change = loaded.identity->change_since(
      *session.fingerprint, source.records.table->stored(), ProgressRange(progress));
  if (change.empty()) return;

  const std::string what =
      fmt::format("the rows of {} have changed since it was saved: {}", source.name, change);
  const std::string advice =
      has_as_many ? ". If they are the same rows in the same order, open that session with --same-rows" : "";
  RowSpec& rows = loaded.rows;
  const bool has_annotations = rows.annotations && !rows.annotations->list().empty();
  if ((has_annotations || rows.shows_selection_only) && !session.opens_without_annotations) {
    throw Error(fmt::format("{}. Its {} could be on the wrong rows{}", what,
                            has_annotations ? "annotations" : "selection", advice));
  }
  loaded.warning = printable(session.path) + ": " + what;
  loaded.has_lost_rows = has_annotations || rows.selection || !rows.pins.empty() || rows.absent_selection;
  if (loaded.has_lost_rows)
    loaded.warning += ". Its annotations, selection and pins are left out, and stay in that file" + advice;
  if (rows.annotations) rows.annotations = std::make_shared<const Annotations>();
  rows.selection.reset();
  rows.pins.clear();
  rows.absent_selection.reset();
  rows.absent_pins.clear();
}

/// Goes from a session's own frame to another, and takes its marks and pins along.
void go_to_frame(Loaded& loaded, std::size_t number, Progress& progress) {
  const auto own = std::static_pointer_cast<const FileSource>(loaded.source);
  if (!own->dataset.frame)
    throw Error(fmt::format("there is no frame {}: {} has only one", number, own->info().name));
  const Frame frame{FrameLoader(*own).load(number, ProgressRange(progress))};
  if (frame.source->dataset.bounds.points == 0)
    throw Error(fmt::format("{}: frame {} has no points", own->info().name, number));
  const SharedParticleIds& from = own->dataset.frame->particles;
  RowSpec& rows = loaded.rows;
  const Marks marks =
      Marks{rows.selection, rows.annotations, rows.absent_selection, from}.in(frame.info().particles);
  std::tie(rows.selection, rows.annotations, rows.absent_selection) =
      std::tie(marks.rows, marks.annotations, marks.absent);
  if (rows.stored.contains("--pin")) {
    std::erase_if(rows.pins, [&](Row row) { return row >= from->rows(); });
    frame.carry_pins(rows.pins, rows.absent_pins, *from);
  }
  if (loaded.warning.empty() && (rows.annotations || rows.selection || !rows.pins.empty()))
    loaded.warning = frame.warning_on_marks(*from);
  loaded.source = frame.source;
  loaded.identity = std::make_shared<FileIdentity>(std::vector<std::string>());
}

/// Sends a session's sets of rows to the ranks that have those rows.
Loaded with_rows_scattered(Loaded loaded) {
  const SharedShares& shares = loaded.source->info().shards.shares();
  if (!shares) return loaded;
  RowSpec& rows = loaded.rows;
  rows.selection = scattered(rows.selection, shares);
  if (rows.annotations)
    rows.annotations = std::make_shared<const Annotations>(rows.annotations->scattered_over(shares));
  return loaded;
}

void tell_notes(Workspace& workspace, const SourceInfo& source) {
  const Ranks* ranks = workspace.engines.ranks();
  if (ranks != nullptr && ranks->count() > 1 && !source.shards)
    workspace.messages.log(
        source.name +
        ": rank 0 reads all of it, since pipes and files of several frames are not divided among ranks");
  for (const std::string& note : source.notes) {
    workspace.messages.log(source.name + ": " + note);
  }
}

void remember_origin(Workspace& workspace, const SourceSpec& spec, const Loaded& loaded) {
  Document& document = *workspace.document;
  document.identity = loaded.identity;
  const bool is_backup = spec.session && spec.session->backup_of;
  if (spec.session && !loaded.has_lost_rows) {
    document.path = spec.session->backup_of.value_or(std::filesystem::absolute(spec.session->path).string());
    if (!is_backup) document.saved_annotations = loaded.rows.annotations;
    if (!is_backup) document.stamp = spec.session->stamp;
    if (workspace.user_state) workspace.user_state->accept_offer(spec.session->path);
  }
  if (!workspace.user_state || is_backup) return;
  if (spec.session) return workspace.user_state->add_recent(spec.session->path);
  if (spec.file && spec.file->given.size() == 1) workspace.user_state->add_recent(spec.file->given.front());
}

}  // namespace

void load(Workspace& workspace, const SourceSpec& spec, const RowSpec& rows,
          std::function<void(const Loaded&)> on_loaded, std::shared_ptr<Preview> preview) {
  const std::string title =
      "Reading " + std::filesystem::path(spec.file ? spec.file->name() : "").filename().string();
  const Backend backend = spec.load.distance_to ? workspace.engines.preferred().backend() : Backend::cpu;
  const auto read = [spec, rows, backend, preview = std::move(preview), budgets = workspace.engines.budgets(),
                     may_fall_back = workspace.engines.may_fall_back(),
                     ranks = workspace.engines.ranks()](Progress& progress) {
    if (!spec.file) return Loaded{std::make_shared<SceneSource>(spec.scene, ranks), nullptr, rows};
    const Paths paths = spec.file->with_files(spec.load.files_are_frames);
    Loaded loaded{nullptr, std::make_shared<FileIdentity>(paths.all()), rows};
    LoadOptions options = spec.load;
    options.most_bytes_kept = budgets.most_bytes_kept();
    // Distances are measured between arrays.
    if (!options.distance_to) options.budgets = budgets;
    if (spec.session && spec.session->frame && !options.distance_to) options.frame = spec.session->frame;
    try {
      loaded.source = options.distance_to
                          ? load_compared(paths, options, backend, may_fall_back, ranks, progress)
                          : std::make_shared<FileSource>(
                                load_shared(ranks, paths, options, progress, preview.get()), paths, options);
      // A frame is the same whatever becomes of the others, as when its simulation runs on.
      if (loaded.source->info().motion == Motion::frames)
        loaded.identity = std::make_shared<FileIdentity>(std::vector<std::string>());
      if (spec.session) check_rows(*spec.session, loaded, progress);
      if (spec.load.frame && spec.load.frame != options.frame)
        go_to_frame(loaded, *spec.load.frame, progress);
    } catch (const Error& error) {
      if (!spec.session) throw;
      throw Error(printable(spec.session->path) + ": " + error.what());
    }
    return loaded;
  };
  workspace.jobs.start(Job::Kind::load, title,
                       [&workspace, read, on_loaded = std::move(on_loaded)](Progress& progress) {
                         return [&workspace, loaded = with_rows_scattered(read(progress)), on_loaded] {
                           tell_notes(workspace, loaded.source->info());
                           on_loaded(loaded);
                           if (!loaded.warning.empty()) workspace.messages.warn(loaded.warning);
                         };
                       });
}

void open(Workspace& workspace, const SourceSpec& spec, const ViewSpec& view) {
  const auto show = [&workspace, spec, view](const Loaded& loaded) {
    Cloud cloud = Cloud::on_best(workspace.engines, loaded.source,
                                 spec.session ? view.scene_seconds : workspace.view.scene_seconds);
    if (!cloud.why_slower().empty()) workspace.messages.log(cloud.why_slower() + ", so the CPU is used");
    std::vector<std::string> left_out;
    RowState resolved = resolve(loaded.rows, cloud, [&](const std::string& why) { left_out.push_back(why); });
    workspace.set_cloud(std::move(cloud), std::move(resolved), false, spec.session ? &view : nullptr);
    if (const Workspace& seen = workspace.shown();
        seen.view.is_moved_by_user() &&
        seen.cloud().info().axis_names() == loaded.source->info().axis_names() && &seen != &workspace)
      workspace.view.continue_from(seen.view);
    remember_origin(workspace, spec, loaded);
    std::ranges::for_each(left_out, workspace.messages.log);
    workspace.messages.notes = left_out;
    // Pause a scene: a filter or a colouring is valid only for the current positions.
    if (loaded.source->info().is_generated() && !workspace.rows().is_plain()) workspace.view.paused = true;
  };
  constexpr Row most_previewed = 1'000'000;
  const auto preview =
      spec.file && workspace.ui.is_interactive
          ? std::make_shared<Preview>(std::min(most_previewed, workspace.engines.budgets().host_bytes / 1000))
          : nullptr;
  load(workspace, spec, view.rows, show, preview);
  ViewSpec look = view;
  // A file that is opened from the window keeps the look that the window has.
  if (workspace.has_cloud() && !spec.session) {
    look.look = workspace.view.look;
    look.figure = workspace.view.figure;
  }
  workspace.preview =
      preview ? std::make_shared<LoadPreview>(workspace.engines, spec.file->name(), look, preview) : nullptr;
  // CUDA is slow to start, and can do so while the file is read.
  workspace.engines.preferred();
}

void open_file(Workspace& workspace, const Paths& paths) {
  guard_annotations(workspace, [&workspace, paths] {
    if (!names_a_session(paths)) return open(workspace, {paths});
    Session session = read_session(paths.path());
    session.source.session.value().opens_without_annotations = true;
    open(workspace, session.source, session.view);
  });
}

void open_as_frames(Workspace& workspace) {
  SourceSpec spec = spec_of(workspace.cloud()).value();
  spec.load.files_are_frames = true;
  guard_annotations(workspace, [&workspace, spec] { open(workspace, spec); });
}

void protect_sources(const Cloud& cloud, const std::string& path) {
  const auto* file = cloud.as<FileSource>();
  if (!cloud.info().is_file()) return;
  protect_source(file->paths, path);
  if (file->options.distance_to) protect_source(*file->options.distance_to, path);
}

void set_scene(Workspace& workspace, const SceneChoice& choice) {
  guard_annotations(workspace, [&workspace, choice] {
    show_scene(workspace, choice, false);
    workspace.view.paused = false;
  });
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
  guard_annotations(workspace, [&workspace, choice, count, old_count = choice.count]() mutable {
    const auto show_count = [&](Row points) {
      choice.count = points;
      show_scene(workspace, choice, true);
    };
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
    workspace.replace_source(std::make_shared<SceneSource>(choice, workspace.engines.ranks()));
    workspace.messages.error.clear();
  });
}

void set_axes(Workspace& workspace, const std::vector<std::size_t>& axes) {
  const auto file = std::dynamic_pointer_cast<const FileSource>(workspace.cloud().source());
  workspace.messages.error.clear();
  workspace.jobs.start(Job::Kind::axes, "Reading the axes", [&workspace, file, axes](Progress& progress) {
    return [&workspace, changed = std::make_shared<FileSource>(
                            with_axes(file->dataset, axes, progress, file->options.budgets), file->paths,
                            file->options)] {
      RowState rows = workspace.rows();
      rows.search.match.reset();
      rows.section.reset();
      Cloud cloud(workspace.cloud().engine(), changed, 0);
      std::erase_if(rows.pins, [&](Row row) { return !is_finite(cloud.points().position_of(row)); });
      rows.derive(workspace.rows(), cloud);
      workspace.set_cloud(std::move(cloud), std::move(rows));
    };
  });
}

}  // namespace nearglow
