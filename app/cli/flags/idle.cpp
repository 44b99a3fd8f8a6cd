#include <fmt/format.h>

#include "app/cli/commands/commands.h"
#include "core/text.h"

namespace nearglow {
namespace {

struct IdleFlags {
  const Options& options;

  void tell_if(bool are_idle, std::initializer_list<const char*> flags, std::string_view because) const {
    for (const char* flag : flags) {
      if (are_idle && options.given.contains(flag))
        tell_user(fmt::format("{} has no effect, because {}", flag, because));
    }
  }
};

void tell_dropped_pins(const std::vector<Row>& wanted) {
  RowState rows;
  std::vector<Row> dropped;
  for (const Row row : wanted) {
    if (std::ranges::count(rows.pins, row) > 0) continue;
    if (rows.pins.size() == RowState::most_pins) dropped.push_back(rows.pins.front());
    rows.toggle_pin(row);
  }
  std::erase_if(dropped, [&](Row row) { return std::ranges::count(rows.pins, row) > 0; });
  if (!dropped.empty())
    tell_user(fmt::format("--pin {} has no effect, because only the last {} pins are kept",
                          fmt::join(dropped, ", "), RowState::most_pins));
}

/// For commands whose output does not show what a session has left out.
void tell_stored_limits(const Options& options) {
  const RowSpec& rows = options.view.rows;
  std::vector<std::string> limits;
  if (!rows.where.empty() && rows.stored.contains("--where"))
    limits.push_back("the filter " + excerpt(rows.where));
  if (rows.section && !options.given.contains("--section")) limits.emplace_back("a section");
  if (!rows.hidden.empty()) limits.emplace_back("hidden categories");
  if (!limits.empty())
    tell_user(fmt::format("the session leaves out rows, by {}. --all-rows brings them back",
                          fmt::join(limits, " and ")));
}

/// In a window, the user can still supply what these flags lack.
void tell_idle_in_picture(const IdleFlags& idle, const SourceInfo& source) {
  const Options& options = idle.options;
  const RowSpec& rows = options.view.rows;
  idle.tell_if(rows.where.empty() && rows.hidden.empty() && !rows.section, {"--dim"},
               "there is no --where or --hide");
  idle.tell_if(!options.cursor_px, {"--k", "--label", "--tooltip"}, "there is no --cursor");
  idle.tell_if(options.cursor_px && options.view.tooltip == false, {"--label"}, "--no-tooltip was given");
  const glm::dvec2 size_px = options.view.size_px.value_or(usual_picture_px);
  idle.tell_if(size_px.x < Viewport::least_for_axes.x || size_px.y < Viewport::least_for_axes.y, {"--axes"},
               "the picture is too small");
  idle.tell_if(size_px.x < Viewport::least_for_title.x || size_px.y < Viewport::least_for_title.y,
               {"--title"}, "the picture is too small");
  idle.tell_if(rows.color.column.empty() && !rows.annotations && rows.annotate.empty(), {"--names"},
               "there is no --color");
  idle.tell_if(rows.color.column.empty() && (rows.overlap == Overlap::max || !source.has_colors()),
               {"--overlap"}, "there is no --color");
}

void tell_idle_in_time(const IdleFlags& idle, const SourceInfo& source) {
  const Options& options = idle.options;
  const bool has_frames = source.motion == Motion::frames;
  const bool is_rendered = options.run == run_render;
  idle.tell_if(source.motion != Motion::timed && !has_frames, {"--time", "--paused"},
               source.name + " does not move");
  idle.tell_if(has_frames, {"--time"}, "--frame chooses a trajectory's frame");
  idle.tell_if(has_frames, {"--paused"}, "a trajectory starts paused");
  idle.tell_if(!has_frames, {"--play", "--loop", "--no-loop", "--trail", "--follow", "--last-frame"},
               source.name + " has no frames");
  idle.tell_if(!has_frames && !is_rendered, {"--fps"}, source.name + " has no frames");
  idle.tell_if(is_rendered && !options.animation.is_wanted, {"--fps"}, "there is no --animate");
  idle.tell_if(
      has_frames && is_rendered && options.view.rows.pins.empty() && options.view.rows.absent_pins.empty(),
      {"--trail", "--follow"}, "there is no --pin");
}

}  // namespace

void tell_idle_flags(const Options& options, const SourceInfo& source, const Coloring* coloring) {
  const IdleFlags idle{options};
  idle.tell_if(source.dimensions() == 2,
               {"--up", "--view", "--vertical-scale", "--orthographic", "--lighting"},
               source.name + " is 2D");
  idle.tell_if(source.dimensions() == 3, {"--aspect"}, source.name + " is 3D");
  tell_idle_in_time(idle, source);
  idle.tell_if(source.is_generated() && !options.source.scene.is_random(), {"--seed"},
               source.name + " is not random");
  idle.tell_if(coloring != nullptr && coloring->scale == ColorScale::categories,
               {"--color-map", "--color-range"}, "the colours are categories");
  idle.tell_if(coloring != nullptr && coloring->scale != ColorScale::categories &&
                   !options.view.rows.annotations && options.view.rows.annotate.empty(),
               {"--names"}, "the colours are not categories");
  idle.tell_if(source.dimensions() == 3 && options.view.rows.overlap == Overlap::mean, {"--overlap"},
               "3D points hide those behind them");
  idle.tell_if(!options.source.session, {"--same-rows", "--all-rows"}, source.name + " is no session");
  for (const ChosenColor& chosen : options.view.rows.chosen_colors) {
    if (coloring != nullptr && source.motion != Motion::frames && chosen.column.empty() &&
        category_named(*coloring, chosen.name) == nullptr)
      tell_user(fmt::format("--palette: {} has no category {}", excerpt(coloring->request.column),
                            excerpt(chosen.name)));
  }
  idle.tell_if(options.backend == Backend::cpu, {"--no-interop"}, "the CPU engine needs no interop");
  idle.tell_if(options.run == run_serve, {"--size"}, "the browser decides the size");
  tell_dropped_pins(options.view.rows.pins);
  if (options.run == run_render) tell_idle_in_picture(idle, source);
  if (options.run == run_export || options.run == run_query) tell_stored_limits(options);
  if (options.run != run_export) return;
  idle.tell_if(!options.view.rows.section, {"--up"}, "there is no --section");
  idle.tell_if(!options.view.rows.shows_selection_only, {"--select"}, "there is no --selection-only");
  const ExportFormat format = export_format_of(options.output);
  idle.tell_if(format != ExportFormat::csv && format != ExportFormat::tsv, {"--verbatim"},
               "only CSV and TSV guard text");
}

}  // namespace nearglow
