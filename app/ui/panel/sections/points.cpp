#include <fmt/core.h>

#include "app/ui/panel/lists.h"
#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/format.h"
#include "core/search.h"
#include "core/text.h"
#include "dataset/cells.h"
#include "dataset/number.h"
#include "io/file_source.h"

namespace nearglow {
namespace {

std::string distance_text(const Hover& hover) {
  const std::string px =
      fmt::format("{:.4g} px", distance_between({hover.position_px, 0}, {hover.cursor_px, 0}));
  return hover.cursor ? fmt::format("{:.4g}  ({})", distance_between(hover.position, *hover.cursor), px) : px;
}

void draw_labels(Workspace& workspace) {
  const std::vector<std::size_t> labels = workspace.rows().labels;
  const std::vector<std::string>& names = workspace.cloud().info().columns;
  const auto is_ticked = [&](std::size_t column) {
    return column == names.size() ? labels.empty() : std::ranges::count(labels, column) > 0;
  };
  const std::string shown = labels.empty()       ? "automatic"
                            : labels.size() == 1 ? printable(names[labels[0]])
                                                 : counted(labels.size(), "column");
  const auto column = menu("Tooltip", shown, names, {"automatic", is_ticked});
  if (!column) return;
  workspace.view.show_tooltip = true;
  workspace.change_rows([&](RowState& rows) {
    if (*column == names.size()) return rows.labels.clear();
    if (std::erase(rows.labels, *column) == 0) rows.labels.push_back(*column);
  });
}

/// A row's number, and the first label or else the longest of its first texts, which tends to be its name.
std::string title_of(const Workspace& workspace, Row row, const Point& position) {
  const SourceInfo& source = workspace.cloud().info();
  const std::vector<std::size_t> columns = workspace.rows().shown_columns(workspace.cloud());
  const std::vector<Cell> cells = workspace.cloud().cells(row, position, columns);
  if (!workspace.rows().labels.empty())
    return format_cell(cells.front(), source.column_info(columns.front()));
  const auto* file = workspace.cloud().as<FileSource>();
  // A particle's row may change with every frame.
  if (workspace.timeline() != nullptr) {
    const std::string& id = workspace.timeline()->shown().info().id_column;
    if (const std::size_t column = std::ranges::find(source.columns, id) - source.columns.begin();
        !id.empty() && column < source.columns.size())
      return "id " + format_cell(workspace.cloud().cells(row, position, {&column, 1}).front(),
                                 source.column_info(column));
  }
  std::string name;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto* text = std::get_if<std::string>(&cells[i]);
    if (text == nullptr || text->size() <= name.size() || is_number(*text)) continue;
    // All of a file's rows share its name.
    const bool is_origin = file != nullptr && file->paths.is_set() &&
                           columns[i] >= file->dataset.table->stored().names().size() &&
                           columns[i] < file->dataset.table->names().size();
    if (is_origin) continue;
    const ColumnInfo info = source.column_info(columns[i]);
    const bool is_geometry = std::ranges::count(source.columns, source.columns[columns[i]] + ".x") > 0;
    if (!is_missing_cell(cells[i], info) && !is_geometry) name = *text;
  }
  return name.empty() ? "Row " + format_count(row) : printable(name);
}

void draw_separation(const Workspace& workspace) {
  const std::size_t last = workspace.highlights.pins().size();
  const Point from = workspace.highlights.pins()[last - 2].position;
  const Point to = workspace.highlights.pins()[last - 1].position;
  fact(fmt::format("From {} to {}", last - 1, last), format_measure(distance_between(from, to)), theme::glow);
  if (const std::optional<Incline> incline = workspace.view.incline(from, to)) {
    fact("Horizontal", format_measure(incline->run));
    if (const std::optional<Section>& cut = workspace.rows().section)
      fact(
          "    along the section",
          format_measure(std::abs(glm::dot(cut->level_part(to - from), cut->to - cut->from)) / cut->length()),
          theme::faint);
    const std::string grade =
        incline->run > 0 ? fmt::format("  ({:.1f}%)", 100 * incline->rise / incline->run) : "";
    fact("Slope", fmt::format("{:.1f}°", incline->degrees()) + grade);
  }
  const std::vector<std::string> axes = workspace.cloud().info().axis_names();
  for (int axis = 0; axis < workspace.cloud().info().dimensions(); ++axis) {
    const std::optional<TimeType> time = workspace.cloud().info().axis_info(axis).time;
    fact("Δ " + printable(axes[axis]),
         time ? format_duration(time->unit.seconds_at(to[axis]) - time->unit.seconds_at(from[axis]))
              : format_measure(to[axis] - from[axis]));
  }
}

}  // namespace

void draw_nearest_section(Workspace& workspace) {
  const std::optional<Hover>& hover = workspace.highlights.hover();
  const Cloud& cloud = workspace.cloud();
  // The same lines with or without a point, so that the controls below do not jump under the pointer.
  fact("Row", hover ? format_count(hover->row) : "none", hover ? theme::glow : theme::faint);
  const std::vector<std::string> axes = cloud.info().axis_names();
  for (int axis = 0; axis < cloud.info().dimensions(); ++axis) {
    fact(printable(axes[axis]),
         hover ? format_cell(cloud.cell_on_axis(hover->position, axis), cloud.info().axis_info(axis)) : "");
  }
  fact("Distance", hover ? distance_text(*hover) : "");
  draw_labels(workspace);
  auto lit = static_cast<float>(workspace.rows().k);
  if (slider("Points lit", lit, 1, RowState::most_lit, format_count(workspace.rows().k), true)) {
    workspace.change_rows([&](RowState& rows) { rows.k = std::lround(lit); });
  }
}

void draw_pins_section(Workspace& workspace) {
  const std::vector<Marker> pins = workspace.highlights.pins();
  int line = 0;
  for (const Marker& pin : pins) {
    ++line;
    if (list_item(line, fmt::format("{}  {}", line, title_of(workspace, pin.row, pin.position)), theme::text,
                  ""))
      workspace.view.centre_on(pin.position);
  }
  if (pins.size() >= 2) draw_separation(workspace);
  if (!workspace.points_move() && !pins.empty()) {
    paragraph(fmt::format("Nearest to {}", pins.size()));
    constexpr std::size_t most_listed = 20;
    std::span<const Neighbour> neighbours;
    workspace.messages.attempt([&] { neighbours = workspace.neighbours_of(pins.back().row); });
    for (const auto& [row, position, distance] : neighbours.first(std::min(neighbours.size(), most_listed))) {
      if (list_item(++line, title_of(workspace, row, position), theme::text, format_measure(distance)))
        workspace.view.centre_on(position);
    }
  }
  const auto clicked = choice("pins", std::array{"Copy record", "Unpin all"}, std::nullopt);
  if (clicked == 0) workspace.handle(Command::copy_record);
  if (clicked == 1) workspace.change_rows([](RowState& rows) { rows.unpin_all(); });
}

}  // namespace nearglow
