#include "app/cli/options.h"

#include <fmt/core.h>

#include <sstream>

#include "app/cli/commands/commands.h"
#include "app/workspace/session.h"
#include "core/error.h"
#include "core/text.h"
#include "dataset/number.h"

namespace nearglow {
namespace {

constexpr const char* window_examples = R"(Examples:
  nearglow                                       drifting particles
  nearglow --count 1M                            a million of them
  nearglow cities.csv --x east --y north         a file, with its axes named
  nearglow tiles/ --color file                   a folder, or several files, as one set
  nearglow step_*.npy --frames --play            several files, one after another
  nearglow map.csv --color label --label name    coloured by one column, with another in the tooltip
  nearglow map.csv --events > picks.jsonl        the window as a picker for a script
  nearglow serve map.csv                         the window in a browser, as over SSH
  nearglow query map.npy --at 1.5,-2 --json      the nearest row to a place
  nearglow render map.npy -o map.png             a picture, with no display
  nearglow export map.csv --where 'x > 0' -o right.csv

It reads CSV and other text, NPY, NPZ, PLY, PCD, LAS, LAZ, OBJ, PTX, Parquet, Feather, GeoJSON, JSON Lines, FITS,
HDF5, AnnData, LAMMPS dumps and XYZ. Some need a library: nearglow doctor lists those of this build.

Each command has its own --help. In the window, ? shows the keys.)";

constexpr const char* serve_examples = R"(Examples:
  nearglow serve --count 1B
  nearglow serve cells.h5ad --color cell_type --port 8765)";

constexpr const char* query_examples = R"(Examples:
  nearglow query airports.csv --at=-105,39.7 --k 5
  nearglow query airports.csv --from towns.csv --where 'state == "CO"' --json)";

constexpr const char* render_examples = R"(Examples:
  nearglow render map.csv --color label --size 3840x2160 -o map.png
  nearglow render scan.laz --color classification --hide ground --view top -o trees.png
  nearglow render map.csv --color label --names --theme light --title Digits -o figure.png
  nearglow render run.lammpstrj --color type --animate -o run.mp4)";

constexpr const char* export_examples = R"(Examples:
  nearglow export airports.csv --where 'state == "NY" and latitude > 42' -o north.csv
  nearglow export scan.laz --polygon "0,0 50,0 50,80" -o corner.ply
  nearglow export scan.laz --section 0,0,40,30,2 -o section.laz
  nearglow export cells.nearglow --all-rows --where 'annotation is not missing' -o named.csv)";

constexpr const char* save_examples = R"(Examples:
  nearglow save cells.csv --color type --annotate 'T cells: type in ("CD4", "CD8")' -o cells.nearglow)";

void add_window_flags(const Flags& flags, Options& options) {
  add_picture_flags(flags, options);
  flags.under("Scenes").toggle("--paused", "Starts a scene paused",
                               [&](bool on) { options.view.paused = on; });
  flags.under("Time").toggle("--play", "Starts a trajectory playing",
                             [&](bool on) { options.view.playback.plays = on; });
  add_playing_flags(flags.under("Time"), options.view.playback);
  flags.toggle("--events", "Prints what happens in the window, as JSON lines",
               [&](bool on) { options.events = on; });
}

void add_serve_flags(const Flags& flags, Options& options) {
  flags.value("--port", "N", "The port to listen on; by default a free one", "a port from 0 to 65535",
              [&](const std::string& text) {
                const std::uint64_t port = parse_count(text).value_or(UINT64_MAX);
                options.server.port = static_cast<std::uint16_t>(port);
                return port <= UINT16_MAX;
              });
  flags.value("--host", "ADDRESS", "Listens there, and not on loopback", "an address or a host name",
              [&](const std::string& text) { return !(options.server.host = text).empty(); });
  add_window_flags(flags, options);
}

void add_json_flag(const Flags& flags, Options& options) {
  flags.toggle("--json", "One JSON object a line", [&](bool on) { options.json = on; });
}

void add_genes_flag(const Flags& flags, RowSpec& rows) {
  flags.with({.repeats = true})
      .text("--label", "COLUMNS", "Adds columns that are read only when named, such as genes",
            [&](const std::string& text) { rows.labels.push_back(text); });
}

void add_query_flags(const Flags& flags, Options& options) {
  Flag at =
      flags.with({.repeats = true})
          .value("--at", "X,Y[,Z]", "A place; may be repeated", "X,Y or X,Y,Z", [&](const std::string& text) {
            const std::vector<std::string>& parts = options.places.emplace_back(split(text, ","));
            return (parts.size() == 2 || parts.size() == 3) &&
                   std::ranges::all_of(parts, [](const std::string& part) {
                     return !parse_numbers(part, "").empty() || parse_time(part);
                   });
          });
  flags.with({.excludes = at}).text("--from", "FILE", "A file of places", [&](const std::string& path) {
    options.places_file = path;
  });
  Flag k = flags.value("--k", "N", "The N nearest points, not just one", "a count of 1 or more",
                       [&](const std::string& text) {
                         options.k = parse_count(text);
                         return options.k > 0U;
                       });
  flags.with({.excludes = k})
      .number("--radius", "R", "Every point within this distance", 0, HUGE_VAL,
              [&](double radius) { options.radius = radius; });
  add_where_flag(flags, options.view.rows);
  add_genes_flag(flags, options.view.rows);
  add_json_flag(flags, options);
}

void add_render_flags(const Flags& flags, Options& options) {
  flags.with({.is_required = true})
      .text("-o,--output", "FILE.png", "The picture; with --animate also .mp4, .mov, .mkv, .webm or .gif",
            [&](const std::string& path) { options.output = path; });
  flags.value("--cursor", "PX,PY", "Lights the point nearest this pixel, from the top left",
              "a pixel such as 640,360", [&](const std::string& text) {
                const std::vector<double> px = parse_numbers(text, ",");
                if (px.size() == 2 && std::abs(px[0]) + std::abs(px[1]) < 1e6)
                  options.cursor_px = glm::floor(glm::dvec2(px[0], px[1])) + 0.5;
                return options.cursor_px.has_value();
              });
  add_picture_flags(flags, options);
  add_animation_flags(flags.under("Time"), options);
}

/// Pairs with a comma in each, between blanks or semicolons. Empty if it is anything else.
std::vector<glm::dvec2> parse_corners(const std::string& text) {
  // Blanks beside a comma are padding.
  std::string tight;
  for (const char sign : text) {
    const bool is_gap = sign == ';' || std::isspace(static_cast<unsigned char>(sign)) != 0;
    if (sign == ',' && tight.ends_with(' ')) tight.pop_back();
    if (!is_gap || !(tight.empty() || tight.ends_with(' ') || tight.ends_with(',')))
      tight += is_gap ? ' ' : sign;
  }
  std::vector<glm::dvec2> corners;
  std::istringstream pairs(tight);
  for (std::string pair; pairs >> pair;) {
    const std::vector<double> at = parse_numbers(pair, ",");
    if (at.size() != 2) return {};
    corners.emplace_back(at[0], at[1]);
  }
  return corners;
}

void add_export_flags(const Flags& flags, Options& options) {
  flags.with({.is_required = true})
      .text("-o,--output", "FILE", "Ends in .csv, .tsv, .ply, .parquet, .las or .laz; - prints CSV",
            [&](const std::string& path) { options.output = path; });
  add_choosing_flags(flags, options.view.rows);
  add_up_flag(flags, options.view.camera);
  flags.value("--polygon", R"("X,Y X,Y ...")", "Only rows whose x and y lie in it",
              R"(three or more corners, such as "0,0 4,0 4,3")",
              [&](const std::string& text) { return (options.polygon = parse_corners(text)).size() >= 3; });
  add_genes_flag(flags, options.view.rows);
  flags.toggle("--verbatim", "Does not guard text that a spreadsheet would run",
               [&](bool on) { options.verbatim = on; });
}

void add_save_flags(const Flags& flags, Options& options) {
  flags.with({.is_required = true})
      .text("-o,--output", "NAME.nearglow", "The session to write",
            [&](const std::string& path) { options.output = path; });
  add_picture_flags(flags, options);
  add_playing_flags(flags.under("Time"), options.view.playback);
}

void describe_commands(const Flags& window, Options& options) {
  add_source_flags(window, options);
  add_window_flags(window, options);
  const auto command = [&](const char* name, Options::Run run, const char* help, const char* examples) {
    Flags flags = window.command(name, help, examples, [&options, run] { options.run = run; });
    (run == run_doctor ? add_backend_flag : add_source_flags)(flags, options);
    return flags;
  };
  add_serve_flags(
      command("serve", run_serve, "Show the window in a browser, with no display", serve_examples), options);
  add_json_flag(command("info", run_info, "Describe a file or a scene", ""), options);
  add_query_flags(command("query", run_query, "Find the point nearest a place", query_examples), options);
  add_render_flags(command("render", run_render, "Draw a picture, with no display", render_examples),
                   options);
  add_export_flags(command("export", run_export, "Write some rows, or all, to another file", export_examples),
                   options);
  add_save_flags(
      command("save", run_save, "Write a session, which every command takes as a source", save_examples),
      options);
  command("doctor", run_doctor, "List devices and formats, and check the search", "");
  window
      .command("cache", "Say where points that do not fit in memory are kept", "",
               [&options] { options.run = run_cache; })
      .toggle("--clear", "Deletes them", [&](bool on) { options.clears_cache = on; });
}

/// A session may supply what a flag needs, so this is checked once both are read.
void check_needs(const Options& options) {
  if (options.run == run_query && options.places.empty() && !options.places_file)
    throw UsageError("query needs --at X,Y or --from FILE");
  for (const char* flag :
       {"--color-scale", "--color-map", "--color-range", "--hide", "--highlight", "--palette"}) {
    if (options.given.contains(flag) && options.view.rows.color.column.empty())
      throw UsageError(fmt::format("{} requires --color", flag));
  }
  const RowSpec& rows = options.view.rows;
  if (options.given.contains("--selection-only") && rows.select.empty() && !rows.selection &&
      !rows.absent_selection)
    throw UsageError("--selection-only requires --select, or a session with a selection");
}

}  // namespace

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
  std::set<std::string> given;
  for (const std::string_view argument : std::span(argv, argc)) {
    if (argument.starts_with("--")) given.emplace(argument.substr(0, argument.find('=')));
  }
  const auto read_into = [&](Options& options) {
    options.run = run_view;
    options.given = given;
    return read_flags(argc, argv, window_examples,
                      [&](const Flags& flags) { describe_commands(flags, options); });
  };
  auto options = Options();
  if (!read_into(options)) return std::nullopt;

  // The flags are read again over a session's values, and so replace them.
  if (options.source.file && names_a_session(*options.source.file)) {
    options = options_of_session(options.source.file->path(), options);
    const std::optional<Paths> file = options.source.file;
    read_into(options);
    options.source.file = file;
  }
  check_needs(options);
  if (std::optional<Section>& section = options.view.rows.section; section && given.contains("--section"))
    section->up_axis = options.view.camera.up.value_or(UpAxis()).axis;
  options.budgets.only_measures = options.run == run_info;
  complete_scene(options);
  return options;
}

}  // namespace nearglow
