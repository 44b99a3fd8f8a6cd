#include "app/workspace/to_argv.h"

#include <fmt/format.h>

#include <filesystem>

#include "app/workspace/describe.h"
#include "app/workspace/view_spec.h"
#include "core/text.h"
#include "io/output_file.h"

namespace nearglow {
namespace {

struct Arguments {
  std::vector<std::string> words;

  /// A value that could pass for a flag is joined to its own.
  template <class Value>
  void add(const std::string& flag, const Value& value) {
    const std::string text = fmt::to_string(value);
    if (text.starts_with('-')) return words.push_back(flag + "=" + text);
    words.insert(words.end(), {flag, text});
  }
  void add_numbers(const std::string& flag, std::initializer_list<double> numbers) {
    add(flag, fmt::join(numbers, ","));
  }
  void add_if(bool wanted, const std::string& flag) {
    if (wanted) words.push_back(flag);
  }
};

void add_flame(Arguments& arguments, const FlameRecipe& recipe) {
  const bool is_preset = std::ranges::any_of(
      flame_presets(), [&](const SharedRecipe& preset) { return preset->name() == recipe.name(); });
  if (is_preset) arguments.add("--preset", recipe.name());
  for (const FlameTransform& transform : is_preset ? std::vector<FlameTransform>() : recipe.transforms()) {
    std::string text = fmt::to_string(fmt::join(transform.affine, ","));
    for (std::size_t i = 0; i < transform.amounts.size(); ++i) {
      if (i == 0 || transform.amounts.at(i) != 0)
        text += fmt::format(",{}={}", FlameTransform::variations.at(i), transform.amounts.at(i));
    }
    arguments.add("--transform", text);
  }
  std::vector<std::string> rows;
  for (const std::vector<double>& row : recipe.weights()) {
    rows.push_back(fmt::to_string(fmt::join(row, ",")));
  }
  arguments.add("--weights", fmt::join(rows, "/"));
}

void add_source(Arguments& arguments, const Viewer& viewer, const LoadOptions& load) {
  if (const SceneChoice* scene = viewer.cloud().scene()) {
    arguments.add("--scene", scene->name);
    arguments.add("--count", scene->count);
    arguments.add("--seed", scene->seed);
    if (scene->name == Flame::name) add_flame(arguments, *scene->flame);
    return arguments.add("--time", viewer.state.scene_seconds);
  }
  const std::string& path = viewer.cloud().dataset()->name;
  arguments.words.push_back(path == "-" ? path : std::filesystem::absolute(path).string());
  const std::vector<std::string> axes = axis_names(viewer.cloud().source());
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    arguments.add(fmt::format("--{}", "xyz"[axis]), axes[axis]);
  }
  if (load.separator)
    arguments.add("--separator", load.separator == '\t' ? "tab" : std::string(1, *load.separator));
  if (load.decimal) arguments.add("--decimal", *load.decimal);
  if (load.header) arguments.words.emplace_back(*load.header ? "--header" : "--no-header");
}

void add_view(Arguments& arguments, const ViewState& state, bool as_picture) {
  const Viewport& screen = state.screen();
  arguments.add(
      "--size",
      fmt::format("{}x{}", as_picture ? static_cast<int>(screen.picture().size_px.x) : screen.size_px.x,
                  screen.size_px.y));
  if (const Camera* camera = state.camera()) {
    const auto [pivot, distance, yaw, pitch] = camera->pose();
    arguments.add_numbers("--camera", {pivot.x, pivot.y, pivot.z, distance, yaw, pitch});
    arguments.add("--up", fmt::format("{}{}", camera->up.reversed ? "-" : "", "xyz"[camera->up.axis]));
    if (camera->stretch != Point(1.0) || state.first_stretch() != Point(1.0))
      arguments.add("--vertical-scale", camera->stretch[camera->up.axis]);
    return arguments.add_if(!camera->perspective, "--orthographic");
  }
  const Point top_left = state.view().to_data(screen.plot_area().corner_px);
  const Point bottom_right = state.view().to_data(screen.plot_area().corner_px + screen.plot_area().size_px);
  arguments.add_numbers("--bounds", {top_left.x, bottom_right.y, bottom_right.x, top_left.y});
  arguments.add("--aspect",
                state.view().magnification().x == state.view().magnification().y ? "equal" : "free");
}

void add_look(Arguments& arguments, const Viewer& viewer) {
  const Look& look = viewer.state.look;
  if (look.point_size) arguments.add("--point-size", *look.point_size);
  if (look.resting_brightness != Look().resting_brightness)
    arguments.add("--brightness", look.resting_brightness);
  if (look.lighting != Look().lighting) arguments.add("--lighting", look.lighting);
  if (viewer.state.show_axes) arguments.words.emplace_back(*viewer.state.show_axes ? "--axes" : "--no-axes");
  if (viewer.forced_form())
    arguments.add("--draw", viewer.forced_form() == Form::sprites ? "sprites" : "splats");
}

void add_coloring(Arguments& arguments, const RowState& inquiry) {
  const ColorRequest& request = inquiry.coloring->request;
  arguments.add("--color", request.column);
  if (request.scale)
    arguments.add("--color-scale", color_scale_names.at(static_cast<std::size_t>(*request.scale)));
  if (request.range) arguments.add_numbers("--color-range", {request.range->low, request.range->high});
  if (inquiry.color_map != RowState().color_map) arguments.add("--color-map", inquiry.color_map);
  for (const Category& category : inquiry.coloring->categories) {
    if (inquiry.hidden[category.code]) arguments.add("--hide", name_of(category));
  }
}

void add_inquiry(Arguments& arguments, const Viewer& viewer) {
  const RowState& inquiry = viewer.inquiry();
  if (inquiry.coloring) add_coloring(arguments, inquiry);
  if (!inquiry.where.empty()) arguments.add("--where", inquiry.where);
  arguments.add_if(inquiry.dims, "--dim");
  for (const Row row : inquiry.pins) {
    arguments.add("--pin", row);
  }
  for (const std::size_t column : inquiry.labels) {
    arguments.add("--label", column_names(viewer.cloud().source())[column]);
  }
  if (inquiry.k > 1) arguments.add("--k", inquiry.k);
}

std::string in_quotes(const std::string& word) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+,./:@=";
  if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos && word[0] != '=') return word;
  const bool is_printable = printable(word) == word;
  std::string text = is_printable ? "'" : "$'";
  for (const char sign : word) {
    if (is_printable) {
      text += sign == '\'' ? R"('\'')" : std::string(1, sign);
    } else {
      const bool stays = sign == ' ' || harmless.find(sign) != std::string_view::npos;
      text += stays ? std::string(1, sign) : fmt::format("\\{:03o}", static_cast<unsigned char>(sign));
    }
  }
  return text + "'";
}

}  // namespace

std::vector<std::string> arguments_for(const Viewer& viewer, const LoadOptions& load_options,
                                       bool as_picture) {
  Arguments arguments;
  arguments.add_if(as_picture, "render");
  add_source(arguments, viewer, load_options);
  add_inquiry(arguments, viewer);
  add_view(arguments, viewer.state, as_picture);
  add_look(arguments, viewer);
  arguments.add_if(!as_picture && viewer.state.paused, "--paused");
  if (as_picture) arguments.add("-o", unused_path("nearglow", "png"));
  return arguments.words;
}

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> parts(words.size());
  std::ranges::transform(words, parts.begin(), in_quotes);
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace nearglow
