#pragma once

#include <set>

#include "app/workspace/row_state.h"
#include "app/workspace/view_state.h"
#include "io/fingerprint.h"
#include "io/load.h"
#include "scenes/scene.h"

/// What to show and how, as plain values. Flags fill them in, resolve() and show_first_view() apply
/// them, and to_argv() turns them back into flags.
namespace nearglow {

/// What a session file says of its source, beside where it is.
struct SessionOrigin {
  std::string path;                ///< Of the session file.
  std::optional<FileStamp> stamp;  ///< Of that file, when it was read.
  std::optional<Fingerprint> fingerprint;
  std::optional<std::size_t> frame;        ///< The one that the fingerprint and the rows are of.
  bool trusts_rows = false;                ///< --same-rows: only their number is checked.
  bool opens_without_annotations = false;  ///< If the rows have changed. Otherwise that is an error.

  /// For a backup, the session file that it would be saved to, or "" if there is none yet.
  std::optional<std::string> backup_of;
};

struct SourceSpec {
  std::optional<Paths> file;  ///< Empty for the scene.
  LoadOptions load;
  SceneChoice scene;
  std::optional<SessionOrigin> session;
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
  ChosenColors chosen_colors;
  std::optional<Overlap> overlap;
  std::optional<std::string> highlighted;  ///< A category.
  std::optional<Section> section;
  std::string find;
  bool shows_selection_only = false;

  /// From a session.
  SharedRows selection;
  SharedAnnotations annotations;
  SharedIds absent_selection;
  std::vector<AbsentPin> absent_pins;
  std::string annotation_column;  ///< What the other fields call it.
  /// The flags, such as "--color", whose values a session gave. The source may have outdated those.
  std::set<std::string> stored;
  bool needs_filter = false;  ///< Even a stored one, as where nobody would see that it is left out.

  /// From flags, as filters. Each name's is added to the annotations, and `select` replaces the selection.
  std::vector<std::pair<std::string, std::string>> annotate;
  std::string select;
};

inline constexpr std::array overlap_names{"mean", "max", "top"};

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
  Figure figure;
  Playback playback;
};

/// Annotates the cloud, and filters and colours at once. `source_records` spares it a copy of the cloud's, if
/// the caller has one. Throws a FilterSyntaxError for a filter, and otherwise an Error that names the source.
/// A `stored` value that no longer applies is left out instead, and `warn` is told.
RowState resolve(RowSpec spec, Cloud& cloud, const std::function<void(const std::string&)>& warn = {},
                 std::optional<Records> source_records = std::nullopt);

/// Leaves out what changes only how rows look, and not which are kept.
RowSpec without_looks(RowSpec spec);

/// The specs that would show the same again. No spec names a caller's arrays.
std::optional<SourceSpec> spec_of(const Cloud& cloud);
ViewSpec spec_of(const ViewState& view, const RowState& rows, const SourceInfo& source);

/// The flags that give these specs, less the selection and the annotations.
std::vector<std::string> to_argv(const SourceSpec& source, const ViewSpec& view);
/// One line that a shell reads as these words. Words with control characters are in $'...' quotes.
std::string shell_line(const std::vector<std::string>& words);

inline bool is_blank_filter(std::string_view where) {
  return where.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

/// The rows that a filter lets through, or null if it is blank. Throws a FilterSyntaxError.
SharedRows rows_passing(std::string_view where, const Table& table, const ProgressRange& progress);

/// Whether a filter reads a column. Throws a FilterSyntaxError.
bool filter_reads(std::string_view where, const Cloud& cloud, const std::string& column);

/// The columns of a record, in order: all that are listed, and those on request that are axes, labels, the
/// colouring's, `also_named`, or read by the filter.
std::vector<std::size_t> record_columns(const Cloud& cloud, const RowState& rows,
                                        const std::string& also_named = "");

/// A camera that sees the data upright, from a good side and in proportion. It has yet to be fitted.
Camera first_camera(const SourceInfo& source, const Extent& extent, const CameraSpec& spec);

/// Frames points that are shown for the first time. Throws a UsageError if the spec is for the other number
/// of dimensions.
void show_first_view(ViewState& view, const SourceInfo& source, Extent extent, CameraSpec spec);

}  // namespace nearglow
