#include "app/cli/options.h"
#include "app/workspace/actions.h"
#include "core/text.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

void add_color_flags(const Flags& flags, RowSpec& rows) {
  flags.value("--color", "COLUMN", "Colours the points by a column", "a column",
              [&](const std::string& text) { return !(rows.color.column = text).empty(); });
  flags.one_of("--color-scale", "SCALE", "How", color_scale_names,
               [&](std::size_t which) { rows.color.scale = static_cast<ColorScale>(which); });
  flags.one_of("--color-map", "NAME", "For numbers", color_map_names,
               [&](std::size_t which) { rows.color_map = color_map_names.at(which); });
  flags.value("--color-range", "LOW,HIGH", "The numbers or times at the map's ends",
              "two rising numbers, such as 0,100, or two ISO times",
              [&](const std::string& text) { return rows.color.read_range(text); });
  flags.with({.repeats = true})
      .text("--hide", "CATEGORY", "Hides one; may be repeated",
            [&](const std::string& name) { rows.hidden.push_back(name); });
  flags.text("--highlight", "CATEGORY", "Draws one over the rest, which fade",
             [&](const std::string& name) { rows.highlighted = name; });
  flags.with({.repeats = true})
      .value("--palette", "NAME=#RRGGBB,...", "The colours of some categories",
             "categories with colours, such as 'a=#FF8800,b=#0044CC'",
             [&](const std::string& text) { return read_chosen_colors(text, rows.chosen_colors); });
  flags.one_of("--overlap", "RULE", "What a pixel with several points shows", overlap_names,
               [&](std::size_t which) { rows.overlap = static_cast<Overlap>(which); });
}

void add_row_flags(const Flags& flags, Options& options) {
  RowSpec& rows = options.view.rows;
  add_choosing_flags(flags, rows);
  flags.text("--find", "TEXT", "Draws the rows that hold it over the rest",
             [&](const std::string& text) { rows.find = text; });
  flags.toggle("--dim", "Dims the other points, and does not hide them", [&](bool on) { rows.dims = on; });
  flags.with({.repeats = true})
      .text("--label", "COLUMNS", "The tooltip's columns, such as name,city",
            [&](const std::string& text) { rows.labels.push_back(text); });
  flags.toggle("--tooltip,!--no-tooltip", "Whether to show the nearest point's record",
               [&](bool on) { options.view.tooltip = on; });
  flags.with({.repeats = true})
      .value("--pin", "ROW", "Pins a point; may be repeated", "a row's number", [&](const std::string& text) {
        const std::optional<Row> row = parse_count(text);
        if (row) rows.pins.push_back(*row);
        return row.has_value();
      });
  flags.value("--k", "N", "Lights the N nearest points", "a count from 1 to 1000",
              [&](const std::string& text) {
                rows.k = parse_count(text).value_or(0);
                return rows.k >= 1 && rows.k <= RowState::most_lit;
              });
}

void add_2d_flags(const Flags& flags, ViewSpec& view) {
  flags.value("--bounds", "X,Y,X,Y", "The lowest and the highest corner to show",
              "the lowest x and y and then the highest, such as 0,0,4,3", [&](const std::string& text) {
                const std::vector<double> at = parse_numbers(text, ",");
                if (at.size() == 4 && at[0] <= at[2] && at[1] <= at[3])
                  view.camera.bounds = {{at[0], at[1], 0}, {at[2], at[3], 0}, 2};
                return view.camera.bounds.has_value();
              });
  flags.one_of("--aspect", "KIND", "Of the axes' scales", std::array{"equal", "free"},
               [&](std::size_t which) { view.camera.aspect = which == 0 ? Aspect::equal : Aspect::free; });
}

void add_3d_flags(const Flags& flags, ViewSpec& view) {
  CameraSpec& camera = view.camera;
  add_up_flag(flags, camera);
  Flag side =
      flags.one_of("--view", "SIDE", "Where to look from", std::array{"oblique", "top", "front", "side"},
                   [&](std::size_t which) { camera.side = static_cast<Side>(which); });
  flags.with({.excludes = side})
      .value("--camera", "X,Y,Z,FAR,YAW,PITCH", "The pivot, the distance from it, and two angles in degrees",
             "a pivot, a distance above 0 and two angles", [&](const std::string& text) {
               const std::vector<double> at = parse_numbers(text, ",");
               if (at.size() == 6 && at[3] > 0) camera.pose = {{at[0], at[1], at[2]}, at[3], at[4], at[5]};
               return camera.pose.has_value();
             });
  flags.number("--vertical-scale", "FACTOR", "Stretches the up axis", 1e-15, 1e15,
               [&](double factor) { camera.vertical_scale = factor; });
  flags.toggle("--orthographic", "No perspective", [&](bool on) { camera.orthographic = on; });
  flags.number("--lighting", "STRENGTH", "Of the shading that shows shape, from 0 to 3", 0, 3,
               [&](double strength) { view.look.lighting = to_float(strength); });
}

void add_look_flags(const Flags& flags, Options& options) {
  ViewSpec& view = options.view;
  flags.value("--size", "WxH", "In pixels", "a size such as 1920x1080, at most 16384 a side",
              [&](const std::string& text) {
                const std::vector<double> sides = parse_numbers(text, "xX");
                const auto suits = [](double side) {
                  return side >= 1 && side <= 16384 && side == std::floor(side);
                };
                if (sides.size() == 2 && suits(sides[0]) && suits(sides[1]))
                  options.view.size_px = {sides[0], sides[1]};
                return options.view.size_px.has_value();
              });
  flags.number("--point-size", "PX", "The diameter of a point", 1, 24,
               [&](double size) { view.look.point_size = to_float(size); });
  flags.number("--brightness", "LEVEL", "Of points at rest, from 0 to 1", 0, 1,
               [&](double level) { view.look.resting_brightness = to_float(level); });
  flags.one_of("--draw", "FORM", "How points are drawn", std::array{"auto", "sprites", "splats"},
               [&](std::size_t which) {
                 if (which > 0) view.form = which == 1 ? Form::sprites : Form::splats;
               });
  flags.toggle("--no-interop", "Copies from CUDA to OpenGL through the host",
               [&](bool on) { options.allow_interop = !on; });
}

void add_figure_flags(const Flags& flags, ViewSpec& view) {
  Figure& figure = view.figure;
  flags.one_of("--theme", "NAME", "Light has a white ground", theme_names,
               [&](std::size_t which) { figure.theme = static_cast<Theme>(which); });
  flags.text("--title", "TEXT", "Is written above the picture",
             [&](const std::string& text) { figure.title = text; });
  flags.toggle("--legend,!--no-legend", "Whether to say what the colours mean",
               [&](bool on) { figure.shows_legend = on; });
  flags.toggle("--names,!--no-names", "Whether to name the categories on their clusters",
               [&](bool on) { figure.shows_names = on; });
  flags.toggle("--axes,!--no-axes", "Whether to draw axes; in 3D, a triad and a scale bar",
               [&](bool on) { view.axes = on; });
}

}  // namespace

void add_up_flag(const Flags& flags, CameraSpec& camera) {
  flags.one_of("--up", "AXIS", "Which way is up", std::array{"x", "y", "z", "-x", "-y", "-z"},
               [&](std::size_t which) {
                 camera.up = {static_cast<int>(which % 3), which >= 3};
               });
}

void add_choosing_flags(const Flags& flags, RowSpec& rows) {
  add_where_flag(flags, rows);
  flags.value("--section", "X1,Y1,X2,Y2,WIDTH", "Only rows within half the width of this segment",
              "two different ends and a width above 0, such as 0,0,40,30,2",
              [&](const std::string& text) { return (rows.section = parse_section(text, 2)).has_value(); });
  flags.value("--select", "FILTER", "Selects these rows", "a filter",
              [&](const std::string& text) { return !is_blank_filter(rows.select = text); });
  flags.toggle("--selection-only", "Only the selected rows",
               [&](bool on) { rows.shows_selection_only = on; });
  flags.with({.repeats = true})
      .value("--annotate", "NAME:FILTER", "Names these rows in the column annotation; may be repeated",
             "a name, a colon and a filter, such as 'T cells: cluster in (1, 4)'",
             [&](const std::string& text) {
               const std::size_t colon = text.find(':');
               const std::string name = split(text, ":").front();
               if (colon == std::string::npos || name.empty()) return false;
               return !is_blank_filter(rows.annotate.emplace_back(name, text.substr(colon + 1)).second);
             });
}

void add_where_flag(const Flags& flags, RowSpec& rows) {
  flags.text("--where", "FILTER", "Only these rows, as in 'state == \"NY\" and latitude > 42'",
             [&](const std::string& text) { rows.where = text; });
}

void add_picture_flags(const Flags& flags, Options& options) {
  add_look_flags(flags, options);
  add_color_flags(flags.under("Colour"), options.view.rows);
  add_row_flags(flags.under("Rows"), options);
  add_figure_flags(flags.under("Figure"), options.view);
  add_2d_flags(flags.under("2D"), options.view);
  add_3d_flags(flags.under("3D"), options.view);
}

}  // namespace nearglow
