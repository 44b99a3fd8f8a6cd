#include "app/workspace/view_spec.h"

#include <fmt/format.h>

#include "core/text.h"

namespace nearglow {
namespace {

struct Arguments {
  std::vector<std::string> words;

  /// A value that starts with a dash is written as --flag=value.
  template <class Value>
  void add(const std::string& flag, const Value& value) {
    const std::string text = fmt::to_string(value);
    if (text.starts_with('-')) return words.push_back(flag + "=" + text);
    words.insert(words.end(), {flag, text});
  }
  template <class Value>
  void add(const std::string& flag, const std::optional<Value>& value) {
    if (value) add(flag, *value);
  }
  template <class Value>
  void add(const std::string& flag, const std::vector<Value>& values) {
    for (const Value& value : values) {
      add(flag, value);
    }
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

void add_source(Arguments& arguments, const SourceSpec& source, double scene_seconds) {
  const auto& [file, load, scene, session] = source;
  if (!file) {
    arguments.add("--scene", scene.name);
    arguments.add("--count", scene.count);
    if (scene.is_random()) arguments.add("--seed", scene.seed);
    if (scene.name == Flame::name) add_flame(arguments, *scene.flame);
    if (scene.moves()) arguments.add("--time", scene_seconds);
    return;
  }
  arguments.words.insert(arguments.words.end(), file->given.begin(), file->given.end());
  arguments.add("--dataset", load.dataset);
  arguments.add_if(load.files_are_frames, "--frames");
  arguments.add("--frame", load.frame);
  for (std::size_t axis = 0; axis < load.axes.size(); ++axis) {
    arguments.add(fmt::format("--{}", "xyz"[axis]), load.axes[axis]);
  }
  if (load.separator)
    arguments.add("--separator", load.separator == '\t' ? "tab" : std::string(1, *load.separator));
  if (load.distance_to) arguments.add("--distance-to", *load.distance_to);
  for (const auto& [flag, columns] :
       {std::pair("--distance-axes", load.distance_axes), {"--distance-from", load.distance_from}}) {
    if (!columns.empty()) arguments.add(flag, fmt::to_string(fmt::join(columns, ",")));
  }
  arguments.add("--decimal", load.decimal);
  arguments.add_if(load.header.has_value(), load.header == true ? "--header" : "--no-header");
}

void add_rows(Arguments& arguments, const RowSpec& rows) {
  const auto& [column, scale, range, range_is_in_seconds] = rows.color;
  if (!column.empty()) arguments.add("--color", column);
  if (scale) arguments.add("--color-scale", color_scale_names.at(static_cast<std::size_t>(*scale)));
  if (range) arguments.add_numbers("--color-range", {range->low, range->high});
  arguments.add("--color-map", rows.color_map);
  for (const ChosenColor& chosen : rows.chosen_colors) {
    if (chosen.is_for(rows.color.column))
      arguments.add("--palette", chosen.name + "=" + color_text(chosen.color));
  }
  if (rows.overlap) arguments.add("--overlap", overlap_names.at(static_cast<std::size_t>(*rows.overlap)));
  arguments.add("--hide", rows.hidden);
  if (!rows.where.empty()) arguments.add("--where", rows.where);
  if (const auto& cut = rows.section)
    arguments.add_numbers("--section", {cut->from.x, cut->from.y, cut->to.x, cut->to.y, cut->width});
  arguments.add_if(rows.dims, "--dim");
  if (!rows.find.empty()) arguments.add("--find", rows.find);
  arguments.add("--pin", rows.pins);
  arguments.add("--label", rows.labels);
  if (rows.k > 1) arguments.add("--k", rows.k);
}

void add_camera(Arguments& arguments, const CameraSpec& camera) {
  if (const auto& pose = camera.pose) {
    arguments.add_numbers("--camera", {pose->pivot.x, pose->pivot.y, pose->pivot.z, pose->distance,
                                       pose->yaw_degrees, pose->pitch_degrees});
  }
  if (camera.up)
    arguments.add("--up", fmt::format("{}{}", camera.up->reversed ? "-" : "", "xyz"[camera.up->axis]));
  arguments.add("--vertical-scale", camera.vertical_scale);
  arguments.add_if(camera.orthographic, "--orthographic");
  if (const auto& box = camera.bounds)
    arguments.add_numbers("--bounds", {box->min.x, box->min.y, box->max.x, box->max.y});
  if (camera.aspect) arguments.add("--aspect", camera.aspect == Aspect::equal ? "equal" : "free");
}

void add_look(Arguments& arguments, const ViewSpec& view) {
  const Look& look = view.look;
  arguments.add("--point-size", look.point_size);
  if (look.resting_brightness != Look().resting_brightness)
    arguments.add("--brightness", look.resting_brightness);
  if (look.lighting != Look().lighting) arguments.add("--lighting", look.lighting);
  arguments.add_if(view.axes.has_value(), view.axes == true ? "--axes" : "--no-axes");
  if (view.form) arguments.add("--draw", view.form == Form::sprites ? "sprites" : "splats");
}

void add_figure(Arguments& arguments, const Figure& figure) {
  if (figure.theme != Figure().theme)
    arguments.add("--theme", theme_names.at(static_cast<std::size_t>(figure.theme)));
  if (!figure.title.empty()) arguments.add("--title", figure.title);
  arguments.add_if(!figure.shows_legend, "--no-legend");
  arguments.add_if(figure.shows_names.has_value(), figure.shows_names == true ? "--names" : "--no-names");
}

void add_playback(Arguments& arguments, const Playback& playback) {
  if (playback.trail_frames > 0) arguments.add("--trail", playback.trail_frames);
  arguments.add_if(playback.follows, "--follow");
  arguments.add("--fps", playback.fps);
  arguments.add_if(!playback.loops, "--no-loop");
  arguments.add_if(playback.plays, "--play");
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

std::vector<std::string> to_argv(const SourceSpec& source, const ViewSpec& view) {
  Arguments arguments;
  add_source(arguments, source, view.scene_seconds);
  add_rows(arguments, view.rows);
  if (view.size_px) arguments.add("--size", fmt::format("{}x{}", view.size_px->x, view.size_px->y));
  add_camera(arguments, view.camera);
  add_look(arguments, view);
  add_figure(arguments, view.figure);
  add_playback(arguments, view.playback);
  arguments.add_if(view.paused, "--paused");
  return arguments.words;
}

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> parts(words.size());
  std::ranges::transform(words, parts.begin(), in_quotes);
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace nearglow
