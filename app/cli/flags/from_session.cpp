#include <algorithm>

#include "app/cli/commands/commands.h"
#include "app/workspace/session.h"

namespace nearglow {

Options options_of_session(const std::string& path, const Options& flags) {
  const std::set<std::string>& given = flags.given;
  const Session session = read_session(path);
  Options options{.source = session.source, .view = session.view};
  const auto has_any = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* flag) { return given.contains(flag); });
  };

  RowSpec& rows = options.view.rows;
  CameraSpec& camera = options.view.camera;
  const bool takes_other_dataset =
      has_any({"--dataset"}) && flags.source.load.dataset != session.source.load.dataset;
  // The same bytes may then give other rows.
  if (std::optional<Fingerprint>& stored = options.source.session.value().fingerprint;
      takes_other_dataset && stored && !stored->columns.empty())
    stored->file_crc.reset();
  if (has_any({"--x"}) || takes_other_dataset) {
    options.source.load.axes.clear();
    rows.section.reset();
    camera = {};
  }
  if (has_any({"--color"})) {
    rows.color = {};
    rows.overlap.reset();
  }
  if (has_any({"--color", "--hide"})) rows.hidden.clear();
  if (has_any({"--pin"})) {
    rows.pins.clear();
    rows.absent_pins.clear();
  }
  if (has_any({"--label"})) rows.labels.clear();
  if (has_any({"--view", "--up", "--section"})) camera.pose.reset();
  if (has_any({"--up"})) camera.vertical_scale.reset();
  if (has_any({"--aspect"})) camera.bounds.reset();
  if (const std::optional<UpAxis>& up = flags.view.camera.up;
      up && rows.section && up->axis != rows.section->up_axis)
    rows.section.reset();
  if (has_any({"--all-rows"})) {
    rows.where.clear();
    rows.section.reset();
    rows.hidden.clear();
  }
  if (has_any({"--all-rows"}) || flags.run == run_export || flags.run == run_query)
    rows.shows_selection_only = false;
  std::erase_if(rows.stored, [&](const std::string& flag) { return given.contains(flag); });
  rows.needs_filter = flags.run != run_view;
  options.source.session.value().opens_without_annotations = flags.run == run_view;
  return options;
}

}  // namespace nearglow
