#include "app/options.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "core/error.h"
#include "core/text.h"

namespace nearglow {
namespace {

constexpr const char* examples = R"(Examples:
  nearglow                                    drifting particles
  nearglow --count 1M                         a million of them
  nearglow cities.csv --x east --y north      a file, with its axes named
  nearglow query map.npy --at 1.5,-2 --json   the nearest row to a place
  nearglow render map.npy -o map.png          a picture, with no display)";

[[noreturn]] void refuse(std::string_view flag, std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("{}: \"{}\" is not {}", flag, text, wanted));
}

/// Finite numbers between `separators`. Empty if any part is something else.
std::vector<double> parse_numbers(std::string_view text, std::string_view separators) {
  std::vector<double> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    std::string part = CLI::detail::trim_copy(std::string(text.substr(start, end - start)));
    if (part.starts_with('+')) part.erase(0, 1);
    double number = 0;
    const auto read = fast_float::from_chars(part.data(), part.data() + part.size(), number);
    if (read.ec != std::errc{} || read.ptr != part.data() + part.size() || !std::isfinite(number)) return {};
    numbers.push_back(number);
    start = end + 1;
  }
  return numbers;
}

/// Adds a flag whose text goes to `read`, which returns false if it is not what is `wanted`.
template <class Read>
CLI::Option* add(CLI::App& command, const std::string& flag, const std::string& value_name,
                 const std::string& help, std::string_view wanted, Read read) {
  const auto take = [=](const std::string& text) {
    if (!read(text)) refuse(flag, text, wanted);
  };
  return command.add_option_function<std::string>(flag, take, help)->type_name(value_name);
}

void add_backend(CLI::App& command, Options& options) {
  add(command, "--backend", "NAME", "auto, cuda or cpu", "auto, cuda or cpu", [&](const std::string& text) {
    if (text != "auto") options.backend = text == "cuda" ? Backend::cuda : Backend::cpu;
    return text == "auto" || text == "cuda" || text == "cpu";
  });
}

void add_file_flags(CLI::App& command, Options& options, CLI::Option* file) {
  const auto add_axis = [&](const std::string& flag, std::size_t axis) {
    return add(command, flag, "COLUMN", "The column for " + flag.substr(2), "",
               [&options, axis](const std::string& text) {
                 options.load.axes.resize(std::max(options.load.axes.size(), axis + 1));
                 options.load.axes[axis] = text;
                 return true;
               });
  };
  CLI::Option* x = add_axis("--x", 0);
  CLI::Option* y = add_axis("--y", 1)->needs(x);
  CLI::Option* z = add_axis("--z", 2)->needs(x);
  x->needs(y);

  CLI::Option* separator =
      add(command, "--separator", "SIGN", "Between a text file's cells: one sign, tab or space",
          "one sign, tab or space", [&](const std::string& text) {
            const std::string sign = text == "tab" || text == "\\t" ? "\t" : text == "space" ? " " : text;
            options.load.separator = sign[0];
            return sign.size() == 1 && sign.find_first_of("\"\r\n") == std::string::npos;
          });
  CLI::Option* decimal =
      add(command, "--decimal", "SIGN", "A text file's decimal mark", ". or ,", [&](const std::string& text) {
        options.load.decimal = text[0];
        return text == "." || text == ",";
      });
  CLI::Option* header = command.add_flag_function(
      "--header,!--no-header", [&](std::int64_t votes) { options.load.header = votes > 0; },
      "Whether a text file's first line names its columns");
  for (CLI::Option* option : {x, y, z, separator, decimal, header}) {
    option->needs(file)->group("Files");
  }
}

void add_scene_flags(CLI::App& command, Options& options, CLI::Option* file) {
  const std::string names = fmt::to_string(fmt::join(scene_names(), ", "));
  CLI::Option* scene =
      command.add_option("--scene", options.scene.name, "One of: " + names)->type_name("NAME");
  CLI::Option* count =
      add(command, "--count", "POINTS", "How many points, such as 2.5M", "a count such as 50000 or 2.5M",
          [&](const std::string& text) { return (options.scene.count = parse_count(text).value_or(0)) > 0; });
  CLI::Option* seed = add(command, "--seed", "N", "Chooses the random numbers", "a whole number below 2^32",
                          [&](const std::string& text) {
                            const std::uint64_t number = parse_count(text).value_or(UINT64_MAX);
                            options.scene.seed = static_cast<std::uint32_t>(number);
                            return number <= UINT32_MAX;
                          });
  CLI::Option* time = add(command, "--time", "SECONDS", "The moment to start at",
                          "a number of seconds from 0 to 1e9", [&](const std::string& text) {
                            const std::vector<double> numbers = parse_numbers(text, "");
                            options.scene_seconds = numbers.empty() ? -1 : numbers.front();
                            return options.scene_seconds >= 0 && options.scene_seconds <= 1e9;
                          });
  for (CLI::Option* option : {scene, count, seed, time}) {
    option->excludes(file)->group("Scenes");
  }
}

void add_source(CLI::App& command, Options& options) {
  CLI::Option* file = command.add_option_function<std::string>(
      "FILE", [&](const std::string& path) { options.file = path; }, "The points, or - for standard input");
  file->type_name("");
  add_backend(command, options);
  add_file_flags(command, options, file);
  add_scene_flags(command, options, file);
}

/// Sets `number` if `text` is one from `least` to `most`.
template <class Number>
bool read_number(const std::string& text, double least, double most, std::optional<Number>& number) {
  const std::vector<double> numbers = parse_numbers(text, "");
  if (!numbers.empty() && numbers[0] >= least && numbers[0] <= most) number = static_cast<Number>(numbers[0]);
  return number.has_value();
}

void add_stance_flags(CLI::App& command, StanceOptions& stance) {
  CLI::Option* up = add(command, "--up", "AXIS", "x, y, z, -x, -y or -z", "x, y, z, -x, -y or -z",
                        [&](const std::string& text) {
                          const bool reversed = text.starts_with('-');
                          const std::size_t axis =
                              std::string_view("xyz").find(text.substr(reversed ? 1 : 0));
                          stance.up = {static_cast<int>(axis), reversed};
                          return axis < 3 && text.size() == (reversed ? 2 : 1);
                        });
  CLI::Option* view =
      add(command, "--view", "SIDE", "top, front, side or oblique", "top, front, side or oblique",
          [&](const std::string& text) {
            const std::map<std::string, Side> sides{
                {"top", Side::top}, {"front", Side::front}, {"side", Side::side}, {"oblique", Side::oblique}};
            if (sides.contains(text)) stance.side = sides.at(text);
            return stance.side.has_value();
          });
  CLI::Option* scale =
      add(command, "--vertical-scale", "FACTOR", "Stretches the up axis", "a factor from 1e-15 to 1e15",
          [&](const std::string& text) { return read_number(text, 1e-15, 1e15, stance.vertical_scale); });
  CLI::Option* parallel = command.add_flag("--orthographic", stance.orthographic, "No perspective");
  for (CLI::Option* option : {up, view, scale, parallel}) {
    option->group("3D");
  }
}

void add_picture_flags(CLI::App& command, Options& options) {
  add_stance_flags(command, options.draw.stance);
  add(command, "--point-size", "PX", "The diameter of a point", "a size from 1 to 24",
      [&](const std::string& text) { return read_number(text, 1, 24, options.draw.point_size); });
  add(command, "--size", "WxH", "In pixels", "a size such as 1920x1080, at most 16384 a side",
      [&](const std::string& text) {
        const std::vector<double> sides = parse_numbers(text, "xX");
        const auto suits = [](double side) { return side >= 1 && side <= 16384 && side == std::floor(side); };
        if (sides.size() == 2 && suits(sides[0]) && suits(sides[1])) options.size_px = {sides[0], sides[1]};
        return options.size_px.has_value();
      });
  add(command, "--draw", "FORM", "auto, sprites or splats", "auto, sprites or splats",
      [&](const std::string& text) {
        if (text != "auto") options.draw.paint.form = text == "sprites" ? Form::sprites : Form::splats;
        return text == "auto" || text == "sprites" || text == "splats";
      });
  command.add_flag_callback(
      "--no-interop", [&] { options.draw.paint.allow_interop = false; },
      "Copy from CUDA to OpenGL through the host");
}

void add_query_flags(CLI::App& query, Options& options) {
  const auto take_places = [&](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::size_t size = options.places.emplace_back(parse_numbers(text, ",")).size();
      if (size != 2 && size != 3) refuse("--at", text, "X,Y or X,Y,Z");
    }
  };
  CLI::Option* at =
      query.add_option_function<std::vector<std::string>>("--at", take_places, "A place; may be repeated");
  at->type_name("X,Y[,Z]")->allow_extra_args(false);
  query
      .add_option_function<std::string>(
          "--from", [&](const std::string& path) { options.places_file = path; }, "A file of places")
      ->type_name("FILE")
      ->excludes(at);
  CLI::Option* k = add(query, "--k", "N", "The N nearest points, not just one", "a count of 1 or more",
                       [&](const std::string& text) {
                         options.k = parse_count(text);
                         return options.k > 0U;
                       });
  add(query, "--radius", "R", "Every point within this distance", "a distance", [&](const std::string& text) {
    return read_number(text, 0, HUGE_VAL, options.radius);
  })->excludes(k);
}

void add_render_flags(CLI::App& render, Options& options) {
  render.add_option("-o,--output", options.output, "The picture to write")->type_name("FILE.png")->required();
  add(render, "--cursor", "PX,PY", "Lights the point nearest this pixel, from the top left",
      "a pixel such as 640,360", [&](const std::string& text) {
        const std::vector<double> px = parse_numbers(text, ",");
        if (px.size() == 2 && std::abs(px[0]) + std::abs(px[1]) < 1e6)
          options.cursor_px = glm::floor(glm::dvec2(px[0], px[1])) + 0.5;
        return options.cursor_px.has_value();
      });
}

void describe_commands(CLI::App& app, Options& options) {
  app.footer(examples);
  app.set_version_flag("--version", "nearglow " NEARGLOW_VERSION);
  app.require_subcommand(0, 1);
  add_source(app, options);
  add_picture_flags(app, options);
  app.add_flag("--paused", options.draw.paused, "Start a scene paused")->group("Scenes");
  app.add_flag("--events", options.events, "Print what happens in the window, as JSON lines");

  const auto add_command = [&](const char* name, Options::Action action, const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->footer("")->callback([&options, action] {
      options.action = action;
    });
  };
  CLI::App& info = add_command("info", Options::Action::info, "Describe a file or a scene");
  CLI::App& query = add_command("query", Options::Action::query, "Find the point nearest a place");
  CLI::App& render = add_command("render", Options::Action::render, "Draw a picture, with no display");
  add_backend(
      add_command("doctor", Options::Action::doctor, "List devices and formats, and check the search"),
      options);
  for (CLI::App* command : {&info, &query, &render}) {
    add_source(*command, options);
  }
  for (CLI::App* command : {&info, &query}) {
    command->add_flag("--json", options.json, "One JSON object a line");
  }
  add_query_flags(query, options);
  add_picture_flags(render, options);
  add_render_flags(render, options);
}

}  // namespace

std::optional<Options> parse_command_line(int argc, const char* const* argv) {
  Options options;
  CLI::App app("Shows points, and lights the one nearest the cursor.", "nearglow");
  describe_commands(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  if (options.action != Options::Action::view) {
    // The window's flags are also read before a command's name, where they would be ignored or misapplied.
    for (const CLI::Option* option : app.get_options()) {
      if (option->count() > 0 && option->get_name() != "--backend") {
        throw UsageError(fmt::format("{} must come after \"{}\"", option->get_name(),
                                     app.get_subcommands().front()->get_name()));
      }
    }
  }
  if (options.action == Options::Action::query && options.places.empty() && !options.places_file) {
    throw UsageError("query needs --at X,Y or --from FILE");
  }
  options.scene.dimensions();  // Refuses an unknown scene before any work is done.
  return options;
}

}  // namespace nearglow
