#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "app/workspace/format.h"
#include "app/workspace/json.h"
#include "core/text.h"
#include "dataset/column_names.h"
#include "io/file_source.h"

namespace nearglow {
namespace {

/// The names of the columns that are on request, or of those that are not.
std::vector<std::string> column_names(const SourceInfo& source, bool on_request) {
  std::vector<std::string> names;
  for (std::size_t column = 0; column < source.columns.size(); ++column) {
    if (source.column_info(column).is_on_request == on_request) names.push_back(source.columns[column]);
  }
  return names;
}

std::vector<std::string> dataset_names(const FileSource* file) {
  std::vector<std::string> names;
  if (file != nullptr)
    std::ranges::transform(file->dataset.choices, std::back_inserter(names), &DatasetChoice::name);
  return names;
}

}  // namespace

void run_info(const Options& options, Workspace& workspace) {
  const Loaded loaded = read_source(workspace, options);
  const SharedSource& source = loaded.source;
  const SourceInfo& info = source->info();
  std::vector<std::string> columns = column_names(info, /*on_request=*/false);
  if (loaded.rows.annotations) columns.push_back(loaded.rows.annotations->column(info.columns).name);
  const std::vector<std::string> on_request = column_names(info, /*on_request=*/true);
  tell_idle_flags(options, info);
  const Bounds bounds =
      info.bounds ? *info.bounds
                  : Cloud(workspace.engines.preferred(), source, options.view.scene_seconds).bounds();
  const auto* file = dynamic_cast<const FileSource*>(source.get());
  const std::size_t files = file != nullptr ? file->paths.files.size() : 0;
  const std::optional<FrameInfo> frame = file != nullptr ? file->dataset.frame : std::nullopt;
  const std::size_t frames = frame ? count_frames(*file) : 1;
  const std::vector<std::string> datasets = dataset_names(file);
  const std::string& name = info.is_file() ? info.path : info.name;
  const NumberType type = info.type();
  const char* precision = type == NumberType::float32 ? "float32" : "float64";

  if (options.json) {
    return print_line(ascii_json({{"source", name},
                                  {"format", info.format},
                                  {"rows", info.rows},
                                  {"points", bounds.points},
                                  {"dimensions", info.dimensions()},
                                  {"precision", precision},
                                  {"min", to_json(bounds.min, info.dimensions())},
                                  {"max", to_json(bounds.max, info.dimensions())},
                                  {"axes", info.axis_names()},
                                  {"columns", columns},
                                  {"crs", info.crs.empty() ? Json() : Json(info.crs)},
                                  {"files", files > 0 ? Json(files) : Json()},
                                  {"frames", frames},
                                  {"frame", frame ? frame->number : 0},
                                  {"dataset", datasets.empty() ? Json() : Json(file->dataset.chosen)},
                                  {"datasets", datasets},
                                  {"columns_on_request", on_request}}));
  }
  const auto print = [](std::string_view label, const std::string& value) {
    print_line(fmt::format("{:<8} {}", label, printable(value)));
  };
  print("source", fmt::format("{} ({})", name, info.format));
  print("rows", format_count(info.rows));
  print("points", fmt::format("{} ({}D, {})", format_count(bounds.points), info.dimensions(), precision));
  for (int axis = 0; axis < info.dimensions(); ++axis) {
    print(std::string_view("xyz").substr(axis, 1),
          fmt::format("{}, from {} to {}", info.axis_name(axis), format_coordinate(bounds.min[axis], type),
                      format_coordinate(bounds.max[axis], type)));
  }
  for (int axis = 0; axis < info.dimensions(); ++axis) {
    if (const std::optional<TimeType> time = info.axis_info(axis).time)
      print("times", fmt::format("{}, from {} to {}", info.axis_name(axis), text_of(bounds.min[axis], *time),
                                 text_of(bounds.max[axis], *time)));
  }
  if (files > 0) print("files", format_count(files));
  if (frame)
    print("frames", fmt::format("{}; this is frame {}{}", format_count(frames), frame->number,
                                frame->label.empty() ? "" : " (" + frame->label + ")"));
  if (!info.crs.empty()) print("crs", info.crs);
  if (!datasets.empty())
    print("datasets", fmt::format("{}; this is {}", fmt::join(datasets, ", "), file->dataset.chosen));
  print("columns", fmt::to_string(fmt::join(columns, ", ")));
  if (!on_request.empty())
    print("by name", fmt::format("{}: {}", counted(on_request.size(), "more column"), listed(on_request)));
}

}  // namespace nearglow
