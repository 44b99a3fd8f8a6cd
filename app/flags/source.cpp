#include <fmt/format.h>

#include "app/flags/groups.h"
#include "core/text.h"

namespace nearglow {
namespace {

void add_file_flags(const Flags& flags, LoadOptions& load, Flag file) {
  const auto add_axis = [&](const std::string& flag, std::size_t axis) {
    return flags
        .text(flag, "COLUMN", "The column for " + flag.substr(2),
              [&load, axis](const std::string& text) {
                load.axes.resize(std::max(load.axes.size(), axis + 1));
                load.axes[axis] = text;
              })
        .needs(file);
  };
  const Flag x = add_axis("--x", 0);
  x.needs(add_axis("--y", 1).needs(x));
  add_axis("--z", 2).needs(x);

  flags
      .value("--separator", "SIGN", "Between a text file's cells: one sign, tab or space",
             "one sign, tab or space",
             [&](const std::string& text) {
               const std::string sign = text == "tab" || text == "\\t" ? "\t" : text == "space" ? " " : text;
               load.separator = sign[0];
               return sign.size() == 1 && sign.find_first_of("\"\r\n") == std::string::npos;
             })
      .needs(file);
  flags
      .one_of("--decimal", "SIGN", "A text file's decimal mark", std::array{".", ","},
              [&](std::size_t which) { load.decimal = which == 0 ? '.' : ','; })
      .needs(file);
  flags
      .toggle("--header,!--no-header", "Whether a text file's first line names its columns",
              [&](bool on) { load.header = on; })
      .needs(file);
}

void add_scene_flags(const Flags& flags, Options& options, Flag file) {
  flags
      .text("--scene", "NAME", fmt::format("One of: {}", fmt::join(scene_names(), ", ")),
            [&](const std::string& name) { options.scene.name = name; })
      .excludes(file);
  flags
      .value(
          "--count", "POINTS", "How many points, such as 2.5M", "a count such as 50000 or 2.5M",
          [&](const std::string& text) { return (options.scene.count = parse_count(text).value_or(0)) > 0; })
      .excludes(file);
  flags
      .value("--seed", "N", "Chooses the random numbers", "a whole number below 2^32",
             [&](const std::string& text) {
               const std::uint64_t number = parse_count(text).value_or(UINT64_MAX);
               options.scene.seed = static_cast<std::uint32_t>(number);
               return number <= UINT32_MAX;
             })
      .excludes(file);
  flags
      .number("--time", "SECONDS", "The moment to start at", 0, 1e9,
              [&](double seconds) { options.scene_seconds = seconds; })
      .excludes(file);
}

}  // namespace

void add_backend_flag(const Flags& flags, Options& options) {
  flags.one_of("--backend", "NAME", "The engine", std::array{"auto", "cuda", "cpu"}, [&](std::size_t which) {
    if (which > 0) options.backend = which == 1 ? Backend::cuda : Backend::cpu;
  });
}

void add_source_flags(const Flags& flags, Options& options) {
  const Flag file = flags.text("FILE", "", "The points, or - for standard input",
                               [&](const std::string& path) { options.file = path; });
  add_backend_flag(flags, options);
  add_file_flags(flags.under("Files"), options.load, file);
  add_scene_flags(flags.under("Scenes"), options, file);
}

}  // namespace nearglow
