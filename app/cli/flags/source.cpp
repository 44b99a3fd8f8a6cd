#include <fmt/format.h>

#include "app/cli/options.h"
#include "core/error.h"
#include "core/text.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

void add_file_flags(const Flags& flags, LoadOptions& load) {
  const auto add_axis = [&](const std::string& flag, std::size_t axis) {
    return flags.text(flag, "COLUMN", "The column for " + flag.substr(2),
                      [&load, axis](const std::string& text) {
                        load.axes.resize(std::max(load.axes.size(), axis + 1));
                        load.axes[axis] = text;
                      });
  };
  Flag x = add_axis("--x", 0);
  Flag y = add_axis("--y", 1);
  add_need(y, x);
  add_need(x, y);
  add_need(add_axis("--z", 2), x);

  flags.text("--dataset", "NAME", "Which array, embedding or table, if the file holds several",
             [&](const std::string& name) { load.dataset = name; });
  flags.toggle("--frames",
               "Plays several files in the natural order of their names, or one array of T x N points",
               [&](bool on) { load.files_are_frames = on; });
  flags.value("--frame", "N", "Which frame of a trajectory, from 0", "a frame's number, from 0",
              [&](const std::string& text) {
                load.frame = parse_count(text);
                return load.frame && *load.frame < 1'000'000'000'000;
              });
  flags.value("--separator", "SIGN", "Between a text file's cells: one sign, tab or space",
              "one sign, tab or space", [&](const std::string& text) {
                const std::string sign = text == "tab" || text == "\\t" ? "\t" : text == "space" ? " " : text;
                load.separator = sign[0];
                return sign.size() == 1 && sign.find_first_of("\"\r\n") == std::string::npos;
              });
  flags.one_of("--decimal", "SIGN", "A text file's decimal mark", std::array{".", ","},
               [&](std::size_t which) { load.decimal = which == 0 ? '.' : ','; });
  flags.toggle("--header,!--no-header", "Whether a text file's first line names its columns",
               [&](bool on) { load.header = on; });
  Flag other = flags.text("--distance-to", "OTHER",
                          "Adds the columns distance and nearest_row, to the points of another file",
                          [&](const std::string& path) { load.distance_to = path; });
  const auto add_columns = [&](const char* flag, const char* help, std::vector<std::string>& columns) {
    flags.with({.needs = other})
        .value(flag, "X,Y[,Z]", help, "two or three columns", [&columns](const std::string& text) {
          columns = split(text, ",");
          return columns.size() == 2 || columns.size() == 3;
        });
  };
  add_columns("--distance-axes", "The other file's columns to measure to", load.distance_axes);
  add_columns("--distance-from", "The columns to measure from, if not the axes", load.distance_from);
}

void add_memory_flags(const Flags& flags, MemoryBudgets& budgets) {
  const auto add_size = [&](const char* flag, const char* help, std::uint64_t least, std::uint64_t& bytes) {
    flags.value(flag, "SIZE", help,
                fmt::format("a size such as 500M or 6G{}", least > 0 ? ", from 1M up" : ""),
                [&bytes, least](const std::string& text) {
                  const std::optional<std::uint64_t> size = parse_size(text);
                  bytes = size.value_or(0);
                  return size && bytes >= least;
                });
  };
  constexpr std::uint64_t least = 1'000'000;
  add_size("--memory", "For a file's points; by default most of what is free", least, budgets.host_bytes);
  add_size("--gpu-memory", "The same on the GPU", least, budgets.gpu_bytes);
  add_size("--cache-size", "What the cache on disk may keep; by default 50G", 0, budgets.cache.most_bytes);
}

void add_scene_flags(const Flags& flags, Options& options) {
  flags.text("--scene", "NAME", fmt::format("One of: {}", fmt::join(scene_names(), ", ")),
             [&](const std::string& name) { options.source.scene.name = name; });
  flags.value("--count", "POINTS", "How many points, such as 2.5M", "a count such as 50000 or 2.5M",
              [&](const std::string& text) {
                return (options.source.scene.count = parse_count(text).value_or(0)) > 0;
              });
  flags.value("--seed", "N", "Chooses the random numbers", "a whole number below 2^32",
              [&](const std::string& text) {
                const std::uint64_t number = parse_count(text).value_or(UINT64_MAX);
                options.source.scene.seed = static_cast<std::uint32_t>(number);
                return number <= UINT32_MAX;
              });
  flags.number("--time", "SECONDS", "The moment to start at", 0, 1e9,
               [&](double seconds) { options.view.scene_seconds = seconds; });
}

/// Six numbers, and then any of NAME=AMOUNT.
std::optional<FlameTransform> parse_transform(const std::string& text) {
  const std::vector<std::string> parts = split(text, ",");
  FlameTransform transform{{}, {parts.size() == 6 ? 1.0F : 0.0F}};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::vector<std::string> sides = split(parts[i], "=");
    const std::vector<double> number = parse_numbers(sides.back(), "");
    const std::size_t variation =
        std::ranges::find(FlameTransform::variations, sides.front()) - FlameTransform::variations.begin();
    const bool is_known =
        i < 6 ? sides.size() == 1 : sides.size() == 2 && variation < transform.amounts.size();
    if (!is_known || number.empty() || std::abs(number[0]) > 1e6) return std::nullopt;
    (i < 6 ? transform.affine.at(i) : transform.amounts.at(variation)) = to_float(number[0]);
  }
  return parts.size() >= 6 ? std::optional(transform) : std::nullopt;
}

void add_flame_flags(const Flags& flags, Options& options) {
  std::vector<const char*> names;
  for (const SharedRecipe& preset : flame_presets()) {
    names.push_back(preset->name().c_str());
  }
  Flag preset = flags.one_of("--preset", "NAME", "A flame", names, [&](std::size_t which) {
    options.source.scene.flame = flame_presets().at(which);
    options.names_a_preset = true;
  });
  flags.with({.excludes = preset, .repeats = true})
      .value("--transform", "A,B,C,D,E,F,...", "A transform of your own flame; may be repeated",
             fmt::format("six numbers and then any NAME=AMOUNT, of: {}",
                         fmt::join(FlameTransform::variations, ", ")),
             [&](const std::string& text) {
               const std::optional<FlameTransform> transform = parse_transform(text);
               if (transform) options.transforms.push_back(*transform);
               return transform.has_value();
             });
  flags.value("--weights", "ROW/ROW/...", "The odds of each flame transform following each other one",
              "rows of numbers, such as 1,2/0,1", [&](const std::string& text) {
                return std::ranges::all_of(split(text, "/;"), [&](const std::string& row) {
                  return !options.weights.emplace_back(parse_numbers(row, ",")).empty();
                });
              });
}

}  // namespace

void complete_scene(Options& options) {
  SceneChoice& scene = options.source.scene;
  const Row default_count = scene.default_count();
  if (scene.count == 0) scene.count = default_count;
  const bool changes_flame = !options.transforms.empty() || !options.weights.empty();
  if ((changes_flame || options.names_a_preset) && scene.name != Flame::name)
    throw UsageError("--preset, --transform and --weights need --scene flame");
  if (!changes_flame) return;
  const bool is_own = !options.transforms.empty();
  scene.flame = std::make_shared<const FlameRecipe>(is_own ? "your own" : scene.flame->name(),
                                                    is_own ? options.transforms : scene.flame->transforms(),
                                                    options.weights);
}

void add_backend_flag(const Flags& flags, Options& options) {
  flags.one_of("--backend", "NAME", "The engine", std::array{"auto", "cuda", "cpu"}, [&](std::size_t which) {
    if (which > 0) options.backend = which == 1 ? Backend::cuda : Backend::cpu;
  });
}

void add_source_flags(const Flags& flags, Options& options) {
  Flag file =
      flags.arguments("FILE", "One or more files or folders, a .nearglow session, or - for standard input",
                      [&](const std::vector<std::string>& paths) { options.source.file = Paths(paths); });
  add_backend_flag(flags, options);
  add_file_flags(flags.under("Files").with({.needs = file}), options.source.load);
  flags.under("Files")
      .with({.needs = file})
      .toggle("--same-rows", "Keeps a session's annotations although its source has changed", [&](bool on) {
        if (options.source.session) options.source.session->trusts_rows = on;
      });
  flags.under("Files")
      .with({.needs = file})
      .toggle("--all-rows", "Leaves out a session's filter, section and hidden categories", [](bool) {});
  add_memory_flags(flags.under("Memory"), options.budgets);
  add_scene_flags(flags.under("Scenes").with({.excludes = file}), options);
  add_flame_flags(flags.under("Scenes").with({.excludes = file}), options);
}

}  // namespace nearglow
