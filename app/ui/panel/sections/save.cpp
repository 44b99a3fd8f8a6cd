
#include <algorithm>

#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"

namespace nearglow {

void draw_save_section(Workspace& workspace) {
  if (const auto clicked = choice("rows", std::array{"Export rows", "Save session", "Save as"}, std::nullopt))
    workspace.handle(std::array{Command::export_rows, Command::save, Command::save_as}.at(*clicked));
  if (const auto clicked = choice("picture", std::array{"Screenshot", "Copy as command"}, std::nullopt))
    workspace.handle(*clicked == 0 ? Command::screenshot : Command::copy_window_command);
}

void draw_figure_section(Workspace& workspace) {
  Figure& figure = workspace.view.figure;
  if (const auto theme = choice("theme", std::array{"Dark", "Light"}, static_cast<std::size_t>(figure.theme)))
    figure.theme = static_cast<Theme>(*theme);
  text_field("##title", "Title", figure.title);
  if (const auto legend = choice("legend", std::array{"Legend", "No legend"}, figure.shows_legend ? 0 : 1))
    figure.shows_legend = *legend == 0;
  constexpr std::array<std::optional<bool>, 3> names{true, std::nullopt, false};
  const std::size_t current = std::ranges::find(names, figure.shows_names) - names.begin();
  if (const auto chosen = choice("names", std::array{"All names", "My names", "No names"}, current))
    figure.shows_names = names.at(*chosen);
}

}  // namespace nearglow
