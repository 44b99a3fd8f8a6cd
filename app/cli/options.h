#pragma once

#include <set>
#include "app/cli/flags/flags.h"
#include "app/remote/server.h"
#include "app/workspace/workspace.h"

namespace nearglow {

/// What `render --animate` is told.
struct AnimationSpec {
  bool is_wanted = false;
  std::optional<std::size_t> last_frame;
  std::optional<double> seconds;
  std::optional<double> orbit_degrees;
};

/// What the command line asks for.
struct Options {
  using Run = void (*)(const Options&, Workspace&);

  Run run;                         ///< The command's function, from commands/.
  std::optional<Backend> backend;  ///< Empty for the best there is.

  SourceSpec source{.scene = {.count = 0}};  ///< Parsing replaces a count of 0 with the scene's usual one.
  std::vector<FlameTransform> transforms;
  FlameRecipe::Weights weights;
  bool names_a_preset = false;

  ViewSpec view;
  bool allow_interop = true;
  bool json = false;
  bool events = false;
  ServerAddress server;

  std::vector<std::vector<std::string>> places;  ///< query --at: numbers or times.
  std::optional<std::string> places_file;        ///< query --from.
  std::optional<Row> k;
  std::optional<double> radius;

  std::string output;
  std::optional<glm::dvec2> cursor_px;
  AnimationSpec animation;
  std::vector<glm::dvec2> polygon;
  bool verbatim = false;

  MemoryBudgets budgets;
  bool clears_cache = false;

  std::set<std::string> given;  ///< The flags as the user spelled them, without their values.
};

/// Empty if the arguments only asked for help or the version, which is then printed. Throws UsageError.
std::optional<Options> parse_command_line(int argc, const char* const* argv);

// The flags that several commands share, in flags/.

void add_backend_flag(const Flags& flags, Options& options);
void add_source_flags(const Flags& flags, Options& options);

/// Completes the scene once all flags are read. Throws a UsageError if they do not go together.
void complete_scene(Options& options);

/// Tells the user of each flag that was given and cannot apply to these points, and why. Flags for colours
/// are judged only if there is a `coloring`.
void tell_idle_flags(const Options& options, const SourceInfo& source, const Coloring* coloring = nullptr);

void add_where_flag(const Flags& flags, RowSpec& rows);
void add_up_flag(const Flags& flags, CameraSpec& camera);

/// --where, and the others that choose or name rows.
void add_choosing_flags(const Flags& flags, RowSpec& rows);

/// The options that a session file gives, less what the `flags` are about to replace.
Options options_of_session(const std::string& path, const Options& flags);

/// How a trajectory plays: in a window or a session, and in `render`.
void add_playing_flags(const Flags& flags, Playback& playback);
void add_animation_flags(const Flags& flags, Options& options);

/// All that the window and `render` have in common.
void add_picture_flags(const Flags& flags, Options& options);

}  // namespace nearglow
