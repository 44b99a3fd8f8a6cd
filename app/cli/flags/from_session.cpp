#include <algorithm>

#include "app/cli/options.h"
#include "app/workspace/session.h"

namespace nearglow {

Options options_of_session(const std::string& path, const std::set<std::string>& given) {
  const Session session = read_session(path);
  Options options{.source = session.source, .view = session.view};
  const auto has_any = [&](std::initializer_list<const char*> flags) {
    return std::ranges::any_of(flags, [&](const char* flag) { return given.contains(flag); });
  };

  RowSpec& rows = options.view.rows;
  CameraSpec& camera = options.view.camera;
  if (has_any({"--x"})) {
    options.source.load.axes.clear();
    rows.section.reset();
    camera = {};
  }
  if (has_any({"--color"})) {
    rows.color = {};
    rows.chosen_colors.clear();
    rows.overlap.reset();
  }
  if (has_any({"--color", "--hide"})) rows.hidden.clear();
  if (has_any({"--pin"})) rows.pins.clear();
  if (has_any({"--label"})) rows.labels.clear();
  if (has_any({"--view", "--up", "--section"})) camera.pose.reset();
  if (has_any({"--up"})) camera.vertical_scale.reset();
  if (has_any({"--aspect"})) camera.bounds.reset();
  return options;
}

}  // namespace nearglow
