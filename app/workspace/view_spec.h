#pragma once

#include "app/workspace/row_state.h"
#include "app/workspace/view_state.h"
#include "io/load.h"
#include "scenes/scene.h"

/// What to show and how, as plain values. Flags fill them in, and to_argv turns them back into flags.
namespace nearglow {

struct SourceSpec {
  std::optional<std::string> file;  ///< Empty for the scene.
  LoadOptions load;
  SceneChoice scene;
};

/// A RowState by names, before there are rows to apply it to.
struct RowSpec {
  ColorRequest color;  ///< With no column, the points keep their colours.
  std::optional<std::string> color_map;
  std::vector<std::string> hidden;  ///< Categories.
  std::string where;
  bool dims = false;
  std::vector<Row> pins;
  std::vector<std::string> labels;
  std::size_t k = 1;
};

struct ViewSpec {
  RowSpec rows;
  CameraSpec camera;
  Look look;
  std::optional<glm::ivec2> size_px;
  std::optional<Form> form;
  std::optional<bool> axes;
  std::optional<bool> tooltip;
  double scene_seconds = 0;
  bool paused = false;
};

/// Filters and colours at once. Throws a FilterSyntaxError for the filter, and otherwise an Error that names
/// the source.
RowState resolve(const RowSpec& spec, const Cloud& cloud);

/// The specs that would show the same again. No spec holds a selection, or names a caller's arrays.
std::optional<SourceSpec> spec_of(const Cloud& cloud);
ViewSpec spec_of(const ViewState& view, const RowState& rows, const SourceInfo& source);

/// The rows that a filter lets through, or null if it is blank. Throws a FilterSyntaxError.
SharedRows rows_passing(std::string_view where, const Table& table, const ProgressRange& progress);

}  // namespace nearglow
