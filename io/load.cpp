#include "io/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/system.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "dataset/sharded_table.h"
#include "io/axes.h"
#include "io/bytes/file_error.h"
#include "io/formats.h"
#include "io/frames/text_trajectory.h"
#include "io/inferred_table.h"
#include "io/peek.h"
#include "io/row_scan.h"
#include "io/sets/sharing.h"
#include "io/source_reader.h"
#include "io/take_points.h"

namespace nearglow {
namespace {

Axes choose_axes(const Contents& contents, const LoadOptions& options) {
  const Table& table = *contents.table;
  if (!options.axes.empty()) return {columns_named(table, options.axes)};
  const auto exists = [&](const std::string& name) {
    return std::ranges::count(table.names(), folded(name), folded) > 0;
  };
  if (options.likely_axes.empty() || !std::ranges::all_of(options.likely_axes, exists))
    return contents.axes.empty() ? find_axes(table) : Axes{contents.axes};
  return {columns_named(table, options.likely_axes)};
}

/// Empty unless every file is a regular one.
std::string identity_of(const Paths& paths, const LoadOptions& options) {
  std::string identity =
      fmt::format("separator {} decimal {} header {}", int{options.separator.value_or(0)},
                  int{options.decimal.value_or(0)}, options.header ? int{*options.header} : -1);
  if (options.frame > 0U) identity += fmt::format(" frame {}", *options.frame);
  if (options.dataset) identity += " dataset " + *options.dataset;
  for (const std::string& path : paths.all()) {
    std::error_code failure;
    if (path == "-" || !std::filesystem::is_regular_file(path, failure)) return "";
    const std::optional<PositionedFile> file = PositionedFile::open_to_read(path);
    const std::optional<FileVersion> version = file ? file->version() : std::nullopt;
    if (!version) return "";
    identity += fmt::format("\n{} {} {} {} {}", version->size_bytes, version->device, version->inode,
                            version->written_ns, version->changed_ns);
  }
  // A set's columns come from its files' names too.
  return fmt::format("{}\n{}", identity, fmt::join(paths.files, "\n"));
}

/// Empty for a trajectory of one frame, which is a file like any other.
std::optional<FrameInfo> first_frame_info(Contents& contents, const ProgressRange& progress) {
  if (!contents.trajectory) return std::nullopt;
  const Trajectory::Count count = contents.trajectory->find(2, progress);
  if (!count.fault.empty()) contents.notes.push_back(count.note());
  if (count.frames < 2) return std::nullopt;
  return FrameInfo{contents.trajectory, contents.frame, contents.label, contents.period};
}

/// Takes the points of the frame that a trajectory opens on, and decides how its particles are followed.
void take_first_frame(Dataset& dataset, const Table& table, PointsWanted wanted, Preview* preview,
                      const ProgressRange& progress) {
  wanted.id_column = id_column_of(table);
  take_points(dataset, table, wanted, preview, progress);
  if (!wanted.id_column) return;
  FrameInfo& frame = dataset.frame.value();
  const std::string& name = table.names()[*wanted.id_column];
  if (!frame.particles->has_repeats()) return void(frame.id_column = name);
  frame.particles = std::make_shared<const ParticleIds>(table, std::nullopt, progress.part(1, 1));
  dataset.notes.push_back(
      fmt::format("{} has the same value in several rows, so particles are followed by row", excerpt(name)));
}

/// `set` is null for one file.
Dataset dataset_of(Contents contents, const FileSet* set, const LoadOptions& options, std::string identity,
                   Preview* preview, const ProgressRange& progress) {
  if (contents.table->rows() == 0) throw Error("it has no rows, so no points");
  contents.table = with_inferred_columns(std::move(contents.table));
  const Table& table = *contents.table;

  const Axes axes = choose_axes(contents, options);
  if (set != nullptr) set->require_axes(axes.columns);
  if (!axes.guess.empty()) contents.notes.push_back(axes.guess);
  for (const std::size_t column : axes.columns) {
    if (auto note = contents.column_notes.extract(column)) contents.notes.push_back(note.mapped());
  }

  const std::optional<FrameInfo> frame = first_frame_info(contents, progress.part(0, 0));
  Dataset dataset{.format = contents.format,
                  .table = set != nullptr ? set->with_origins(contents.table) : contents.table,
                  .axes = axes.columns,
                  .notes = std::move(contents.notes),
                  .identity = frame ? "" : std::move(identity),
                  .choices = std::move(contents.choices),
                  .chosen = std::move(contents.chosen),
                  .frame = frame};
  const PointsWanted wanted{options.budgets, /*by_line=*/true};
  frame ? take_first_frame(dataset, table, wanted, preview, progress)
        : take_points(dataset, table, wanted, preview, progress);
  return dataset;
}

OpenedSource read_files_as_frames(const Paths& source, const LoadOptions& options, Ranks* ranks,
                                  const ProgressRange& progress) {
  std::vector<std::string> files = source.all();
  std::ranges::sort(files, is_naturally_before);
  Contents contents = naming_errors(source.name(), [&] {
    return read_chosen_frame(trajectory_of_files(files, options, ranks), options, progress);
  });
  if (std::string note = note_on_fractions(files); !note.empty() && contents.split_files == 1)
    contents.notes.push_back(std::move(note));
  note_passed_over(source, contents);
  return {std::move(contents)};
}

OpenedSource read_source(const Paths& source, const LoadOptions& options,
                         std::optional<std::string_view> bytes, const ProgressRange& progress) {
  if (options.files_are_frames && source.is_set())
    return read_files_as_frames(source, options, nullptr, progress);
  LoadOptions own = options;
  if (own.files_are_frames) own.most_bytes_kept = std::min(own.most_bytes_kept, most_frame_bytes_kept);
  SourceReader reader(bytes ? std::vector<std::string>() : source.all(), own, progress);
  if (!source.is_set()) return {reader.read_member(source, source.path(), progress, bytes)};
  const auto read_file = [&, paths = source.all()](std::size_t file, const ProgressRange& part) {
    return reader.read_member(source, paths[file], part);
  };
  auto set = std::make_shared<const FileSet>(source, read_file, progress);
  return {set->contents(), std::move(set)};
}

void check(const LoadOptions& options) {
  if (options.axes.size() == 1 || options.axes.size() > 3)
    throw UsageError("give both --x and --y, and perhaps --z");
  if (options.decimal && options.decimal != '.' && options.decimal != ',') {
    throw UsageError("--decimal must be a point or a comma");
  }
  if (options.separator &&
      std::string_view("\"\r\n0123456789.+-").find(*options.separator) != std::string::npos) {
    throw UsageError("--separator cannot be a quote, a line break or part of a number");
  }
}

/// `identity` is from before it was opened.
Dataset dataset_of(OpenedSource opened, const Paths& source, const LoadOptions& options, std::string identity,
                   Preview* preview, Progress& progress) {
  // A file that changed before it was opened must not find the points of its earlier self.
  if (!identity.empty() && identity != identity_of(source, options)) identity.clear();
  Dataset dataset = naming_errors(source.name(), [&] {
    // Some tables leave most of the reading to the pass that takes their points.
    const bool is_unread = table_of_files(*opened.contents.table).is_on_disk();
    const ProgressRange taking = ProgressRange(progress).part(is_unread ? 0 : progress.fraction(), 1);
    return dataset_of(std::move(opened.contents), opened.set.get(), options, identity, preview, taking);
  });
  dataset.name = source.name();
  return dataset;
}

/// Empty if the rows cannot be divided.
std::optional<Dataset> load_on_ranks(Ranks& ranks, const Paths& paths, const LoadOptions& options,
                                     Progress& progress) {
  check(options);
  const Paths source = paths.with_files(options.files_are_frames);
  const std::string identity = identity_of(source, options);
  if (identity.empty()) return std::nullopt;
  const ProgressRange reading = ProgressRange(progress).part(0, 0.7);
  if (options.files_are_frames && source.is_set())
    return dataset_of(read_files_as_frames(source, options, &ranks, reading), source, options, "", nullptr,
                      progress);
  OpenedSource opened = open_on_ranks(ranks, source, options, OpenedAs::source, reading);
  const auto& trajectory = opened.contents.trajectory;
  if (trajectory && trajectory->find(2, reading.part(1, 1)).frames > 1) return std::nullopt;
  return dataset_of(std::move(opened), source, options, identity, nullptr, progress);
}

}  // namespace

Dataset load_dataset(const Paths& paths, const LoadOptions& options, Progress& progress,
                     std::optional<std::string_view> bytes, Preview* preview) {
  check(options);
  const Paths source = bytes ? paths : paths.with_files(options.files_are_frames);
  std::string identity =
      options.budgets && !bytes && !options.files_are_frames ? identity_of(source, options) : "";
  const ProgressRange reading = ProgressRange(progress).part(0, 0.7);
  const Peek peek(source, options, bytes || options.files_are_frames ? nullptr : preview);
  return dataset_of(read_source(source, options, bytes, reading), source, options, identity, preview,
                    progress);
}

Dataset load_shared(Ranks* ranks, const Paths& paths, const LoadOptions& options, Progress& progress,
                    Preview* preview) {
  std::optional<Dataset> dataset =
      ranks != nullptr ? load_on_ranks(*ranks, paths, options, progress) : std::nullopt;
  return dataset ? std::move(*dataset) : load_dataset(paths, options, progress, {}, preview);
}

Dataset dataset_in_memory(const std::string& name, Contents contents, const LoadOptions& options) {
  check(options);
  Progress unwatched;
  Dataset dataset = naming_errors(name, [&] {
    return dataset_of(std::move(contents), nullptr, options, "", nullptr, ProgressRange(unwatched));
  });
  dataset.name = printable(name);
  return dataset;
}

std::shared_ptr<const PointSample> first_sample(const Paths& paths, const LoadOptions& options,
                                                Row most_points, Progress& progress) {
  const Contents contents = read_source(paths, options, {}, ProgressRange(progress)).contents;
  const std::vector<std::size_t> axes = choose_axes(contents, options).columns;
  ColorReader colors(*contents.table, axes);
  Preview preview(most_points);
  RowScan(*contents.table, axes, colors, &preview, contents.format).sample(ProgressRange(progress));
  return preview.sample();
}

Dataset with_axes(const Dataset& dataset, const std::vector<std::size_t>& axes, Progress& progress,
                  const std::optional<MemoryBudgets>& budgets) {
  Dataset changed{.name = dataset.name,
                  .format = dataset.format,
                  .table = dataset.table,
                  .axes = axes,
                  .identity = dataset.identity,
                  .choices = dataset.choices,
                  .chosen = dataset.chosen,
                  .frame = dataset.frame};
  const auto choice = std::ranges::find(dataset.choices, axes, &DatasetChoice::axes);
  if (choice != dataset.choices.end()) changed.chosen = choice->name;
  take_points(changed, *dataset.table, {.budgets = budgets, .known_colors = dataset.color_columns}, nullptr,
              ProgressRange(progress));
  if (changed.bounds.points == 0) throw Error("no points: no row of this frame has a number on every axis");
  // A caller's colours come from no column.
  if (dataset.color_columns.empty() && !dataset.colors.empty()) {
    changed.colors = {dataset.colors.size(), "the points' colours"};
    std::ranges::copy(dataset.colors.span(), changed.colors.data());
  }
  return changed;
}

}  // namespace nearglow
