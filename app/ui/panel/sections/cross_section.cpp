#include <fmt/core.h>

#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "app/workspace/actions.h"
#include "app/workspace/format.h"

namespace nearglow {

void draw_cross_section(Workspace& workspace, Forms& forms) {
  Section section = workspace.rows().section.value();
  fact("From", fmt::format("{:.10g}, {:.10g}", section.from.x, section.from.y));
  fact("To", fmt::format("{:.10g}, {:.10g}", section.to.x, section.to.y));
  fact("Length", format_measure(section.length()));
  float share = to_float(section.width / section.length());
  if (slider("Width", share, 0.001F, 1, format_measure(section.width), true)) {
    section.width = share * section.length();
    set_section(workspace, section);
  }
  text_entry("##section", "Type a width, or X1,Y1,X2,Y2,WIDTH", forms.section, [&] {
    const std::string& text = forms.section.text;
    const std::string ends =
        fmt::format("{},{},{},{},", section.from.x, section.from.y, section.to.x, section.to.y);
    const auto typed =
        parse_section(text.find(',') == std::string::npos ? ends + text : text, section.up_axis);
    if (!typed) throw Error("Type a width above 0, or two different ends and a width.");
    set_section(workspace, typed);
    forms.section.text.clear();
  });
  const auto clicked = choice("section", std::array{"Back", "Forward", "Leave"}, std::nullopt);
  if (clicked)
    *clicked == 2 ? set_section(workspace, std::nullopt) : step_section(workspace, *clicked == 0 ? -1 : 1);
}

}  // namespace nearglow
