#include "app/workspace/session.h"

#include <fmt/core.h>

#include <filesystem>

#include "app/workspace/json_fields.h"
#include "dataset/column_names.h"
#include "io/byte_stream.h"
#include "io/output_file.h"
#include "io/row_bitmap.h"

namespace nearglow {

// How the shared types are stored. JsonFields finds these functions by their arguments' namespace. The names
// are part of the format, and so are not taken from the flags.

constexpr auto names_of(Aspect /*aspect*/) {
  return std::array{"equal", "free"};
}

constexpr auto names_of(Theme /*theme*/) {
  return std::array{"dark", "light"};
}

constexpr auto names_of(Overlap /*overlap*/) {
  return std::array{"mean", "max", "top"};
}

constexpr auto names_of(ColorScale /*scale*/) {
  return std::array{"linear", "log", "categories"};
}

void describe(JsonFields& fields, Range& range) {
  fields("low", range.low);
  fields("high", range.high);
  fields.require(range.low < range.high, "does not rise");
}

void describe(JsonFields& fields, Bounds& bounds) {
  glm::dvec2 low(bounds.min);
  glm::dvec2 high(bounds.max);
  fields("min", low);
  fields("max", high);
  fields.require(low.x <= high.x && low.y <= high.y, "does not rise");
  bounds = {{low, 0}, {high, 0}, 2};
}

void describe(JsonFields& fields, Pose& pose) {
  fields("pivot", pose.pivot);
  fields("distance", pose.distance, 1e-308, HUGE_VAL);
  fields("yaw", pose.yaw_degrees);
  fields("pitch", pose.pitch_degrees);
}

void describe(JsonFields& fields, UpAxis& up) {
  fields("axis", up.axis, 0, 2);
  fields("reversed", up.reversed);
}

void describe(JsonFields& fields, Section& section) {
  fields("from", section.from);
  fields("to", section.to);
  fields("width", section.width);
  fields("up_axis", section.up_axis, 0, 2);
  fields.require(section.is_valid(), "has no length or no width");
}

void describe(JsonFields& fields, ChosenColor& chosen) {
  std::string text = color_text(chosen.color);
  fields("column", chosen.column);
  fields("name", chosen.name);
  fields("color", text);
  fields.require(parse_color(text).has_value(), "has a colour that is not #RRGGBB");
  chosen.color = parse_color(text).value_or(0);
}

void describe(JsonFields& fields, Fingerprint::Column& column) {
  fields("name", column.name);
  fields("crc32", column.crc);
}

void describe(JsonFields& fields, FlameTransform& transform) {
  fields("affine", transform.affine);
  fields("amounts", transform.amounts);
}

namespace {

constexpr int session_version = 1;
constexpr std::string_view session_format = "nearglow session";

/// A set of rows, as a list or else as a bitmap.
struct StoredRows {
  static constexpr Row most_listed = 10'000;

  Row count = 0;
  std::optional<std::vector<Row>> rows;
  std::optional<std::string> bitmap;

  static StoredRows of(const RowSet& set) {
    const Row members = set.count();
    if (members <= most_listed) return {members, set.list(0, set.rows()), std::nullopt};
    return {members, std::nullopt, bitmap_text(set)};
  }

  RowSet to_set(Row all_rows) const {
    RowSet set = bitmap ? parse_bitmap(*bitmap, all_rows) : RowSet(all_rows);
    for (const Row row : rows.value_or(std::vector<Row>())) {
      if (row >= all_rows)
        throw Error(fmt::format("it lists the row {} of {}", row, counted(all_rows, "row")));
      set.add(row);
    }
    if (set.count() != count) throw Error("a set of rows does not have as many as its count says");
    return set;
  }
};

struct StoredAnnotation {
  std::string name;
  StoredRows rows;
};

struct StoredFile {
  std::string path;
  std::vector<std::string> files;
  LoadOptions load;
  Fingerprint fingerprint;
};

struct StoredFlame {
  std::string name;
  std::vector<FlameTransform> transforms;
  FlameRecipe::Weights weights;
};

struct StoredScene {
  SceneChoice choice;
  double seconds = 0;
  bool paused = false;
};

void describe(JsonFields& fields, StoredRows& set) {
  fields("count", set.count);
  fields("rows", set.rows);
  fields("bitmap", set.bitmap);
}

void describe(JsonFields& fields, StoredAnnotation& annotation) {
  fields("name", annotation.name);
  fields.copy(annotation.rows);
}

void copy_sign(JsonFields field, std::optional<char>& sign) {
  std::optional<std::string> text = sign ? std::optional(std::string(1, *sign)) : std::nullopt;
  field.copy(text);
  field.require(!text || text->size() == 1, "is not one character");
  if (text) sign = text->front();
}

void describe(JsonFields& fields, StoredFile& file) {
  fields("path", file.path);
  fields("files", file.files);
  fields.added("dataset", file.load.dataset);
  fields.added("frames", file.load.files_are_frames);
  fields.added("frame", file.load.frame);
  fields("axes", file.load.axes);
  copy_sign(fields["separator"], file.load.separator);
  copy_sign(fields["decimal"], file.load.decimal);
  fields("header", file.load.header);
  fields("distance_to", file.load.distance_to);
  fields("distance_axes", file.load.distance_axes);
  fields("distance_from", file.load.distance_from);
  fields("rows", file.fingerprint.rows, 1, 1e15);
  fields("crc32", file.fingerprint.file_crc);
  fields("columns", file.fingerprint.columns);
}

void describe(JsonFields& fields, StoredFlame& flame) {
  fields("name", flame.name);
  fields("transforms", flame.transforms);
  fields("weights", flame.weights);
  fields.require(!flame.transforms.empty(), "has no transforms");
}

void describe(JsonFields& fields, StoredScene& scene) {
  SceneChoice& choice = scene.choice;
  fields("name", choice.name);
  fields("count", choice.count, 1, 1e15);
  fields("seed", choice.seed);
  fields("time", scene.seconds, 0, 1e9);
  fields("paused", scene.paused);
  std::optional<StoredFlame> flame;
  if (choice.name == Flame::name)
    flame = {choice.flame->name(), choice.flame->transforms(), choice.flame->weights()};
  fields("flame", flame);
  if (flame)
    choice.flame = std::make_shared<const FlameRecipe>(flame->name, flame->transforms, flame->weights);
  choice.dimensions();  // Throws for an unknown name.
}

void describe_view(JsonFields fields, ViewSpec& view) {
  fields("bounds", view.camera.bounds);
  fields("aspect", view.camera.aspect);
  fields("camera", view.camera.pose);
  fields("up", view.camera.up);
  fields("vertical_scale", view.camera.vertical_scale, 1e-300, 1e300);
  fields("orthographic", view.camera.orthographic);
  fields("point_size", view.look.point_size, 1, 24);
  fields("brightness", view.look.resting_brightness, 0, 1);
  fields("lighting", view.look.lighting, 0, 3);
  fields("fade_seconds", view.look.fade_seconds, 0, 5);
  fields("axes", view.axes);
  fields("tooltip", view.tooltip);
  fields("tooltip_columns", view.rows.labels);
  fields("points_lit", view.rows.k, 1, RowState::most_lit);
  fields("theme", view.figure.theme);
  fields("title", view.figure.title);
  fields("legend", view.figure.shows_legend);
  fields("names", view.figure.shows_names);
}

void describe_color(JsonFields fields, RowSpec& rows) {
  fields("column", rows.color.column);
  fields("scale", rows.color.scale);
  fields("range", rows.color.range);
  fields("map", rows.color_map);
  fields["map"].require(!rows.color_map || std::ranges::count(color_map_names, *rows.color_map) > 0,
                        "has an unknown value");
  fields("overlap", rows.overlap);
  fields("palette", rows.chosen_colors);
}

void describe_filter(JsonFields fields, RowSpec& rows) {
  fields("where", rows.where);
  fields("hidden", rows.hidden);
  fields("section", rows.section);
  fields("dim", rows.dims);
  fields("find", rows.find);
  fields("selection_only", rows.shows_selection_only);
}

/// A session as the file has it.
struct StoredSession {
  std::optional<StoredFile> file;
  std::optional<StoredScene> scene;
  ViewSpec view;
  std::optional<StoredRows> selection;
  std::optional<std::vector<StoredAnnotation>> annotations;
  std::optional<std::string> backup_of;
};

void describe(JsonFields& fields, StoredSession& session) {
  fields("file", session.file);
  fields("scene", session.scene);
  fields["file"].require(session.file.has_value() != session.scene.has_value(),
                         R"(or "scene" must be set, and not both)");
  describe_view(fields["view"], session.view);
  describe_color(fields["color"], session.view.rows);
  describe_filter(fields["filter"], session.view.rows);
  fields("pins", session.view.rows.pins);
  fields("selection", session.selection);
  fields("annotations", session.annotations);
  fields("annotation_column", session.view.rows.annotation_column);
  fields("backup_of", session.backup_of);
}

/// Through any symbolic links.
std::filesystem::path folder_of(const std::string& path) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path)).parent_path();
}

/// A file that is a link stays one, so that it can be moved with the session.
std::string relative_path(const std::string& path, const std::filesystem::path& folder) {
  const std::filesystem::path whole = std::filesystem::absolute(path);
  return (std::filesystem::weakly_canonical(whole.parent_path()) / whole.filename())
      .lexically_proximate(folder)
      .string();
}

Session restored(StoredSession stored, const std::string& path) {
  Session session{{.session = SessionOrigin{.path = path, .backup_of = stored.backup_of}},
                  std::move(stored.view)};
  session.view.rows.stored = {"--color", "--hide", "--label", "--pin", "--where"};
  Row rows = 0;
  if (stored.file) {
    const auto beside = [&](const std::string& other) {
      return (folder_of(path) / other).lexically_normal().string();
    };
    const std::string source = beside(stored.file->path);
    session.source.file =
        stored.file->files.empty() ? Paths(source) : Paths::of_set(source, stored.file->files);
    session.source.load = stored.file->load;
    if (std::optional<std::string>& other = session.source.load.distance_to) other = beside(*other);
    session.source.session->fingerprint = stored.file->fingerprint;
    rows = stored.file->fingerprint.rows;
  } else if (stored.scene) {
    session.source.scene = stored.scene->choice;
    session.view.scene_seconds = stored.scene->seconds;
    session.view.paused = stored.scene->paused;
    rows = stored.scene->choice.count;
  }

  if (stored.selection)
    session.view.rows.selection = std::make_shared<RowSet>(stored.selection->to_set(rows));
  if (!stored.annotations) return session;
  const auto annotations = std::make_shared<Annotations>();
  for (const StoredAnnotation& annotation : *stored.annotations) {
    annotations->assign(annotation.rows.to_set(rows), annotation.name);
  }
  const auto is_whole = [](const Annotation& kept, const StoredAnnotation& read) {
    return kept.count == read.rows.count;
  };
  if (!std::ranges::equal(annotations->list(), *stored.annotations, is_whole))
    throw Error("its annotations must each have a name and rows of their own");
  session.view.rows.annotations = annotations;
  return session;
}

Session parse_session(std::string_view text, const std::string& path) {
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw Error("it is damaged, or is no session: " +
                printable(first_bytes(what.substr(what.find(' ') + 1), 160)));
  }
  if (!json.is_object() || json["format"] != session_format)
    throw Error("it is JSON, but no nearglow session");
  if (json["version"].is_number_unsigned() && json["version"] > session_version) {
    throw Error(fmt::format(
        "it is a session of version {}, and this nearglow reads up to version {}. Use a newer one",
        json["version"].dump(), session_version));
  }
  try {
    JsonFields fields(json, JsonFields::Way::read);
    int version = 0;
    fields("version", version, 1, session_version);
    StoredSession stored;
    fields.copy(stored);
    return restored(std::move(stored), path);
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error& error) {
    throw Error(std::string("it is damaged: ") + error.what());
  }
}

}  // namespace

bool is_session_path(const std::string& path) {
  return folded(path).ends_with(session_extension);
}

bool names_a_session(const Paths& paths) {
  const auto session = std::ranges::find_if(paths.given, is_session_path);
  if (session != paths.given.end() && paths.given.size() > 1)
    throw UsageError(printable(*session) + ": a session cannot be one of several files");
  return session != paths.given.end();
}

void require_session_path(const std::string& path) {
  if (!is_session_path(path)) throw UsageError(printable(path) + ": a session's name must end in .nearglow");
}

Session read_session(const std::string& path) {
  try {
    Progress unwatched;
    const std::optional<FileStamp> stamp = stamp_of(path);
    const Buffer<char> bytes = stream_file(path)->read_all(ProgressRange(unwatched));
    Session session = parse_session({bytes.data(), bytes.size()}, path);
    session.source.session.value().stamp = stamp;
    return session;
  } catch (const std::runtime_error& error) {
    throw Error(printable(path) + ": " + error.what());
  }
}

std::vector<std::string> annotation_names_in(const std::string& path) {
  try {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return {};
    const SharedAnnotations annotations = read_session(path).view.rows.annotations;
    return annotations ? annotations->names() : std::vector<std::string>();
  } catch (const Error&) {
    return {};
  }
}

void write_session(Session session) {
  const SessionOrigin origin = session.source.session.value();
  OutputFile output(origin.path);
  StoredSession stored{.view = session.view, .backup_of = origin.backup_of};
  if (const std::optional<Paths>& file = session.source.file) {
    const std::filesystem::path folder = folder_of(origin.path);
    if (std::optional<std::string>& other = session.source.load.distance_to)
      other = relative_path(*other, folder);
    stored.file = {relative_path(file->path(), folder), file->files, session.source.load,
                   origin.fingerprint.value()};
  } else {
    stored.scene = {session.source.scene, session.view.scene_seconds, session.view.paused};
  }
  if (const SharedRows& rows = session.view.rows.selection) stored.selection = StoredRows::of(*rows);
  if (const SharedAnnotations& annotations = session.view.rows.annotations) {
    std::vector<StoredAnnotation>& list = stored.annotations.emplace();
    for (const Annotation& annotation : annotations->list()) {
      list.push_back({annotation.name, StoredRows::of(*annotation.rows)});
    }
  }

  Json json{{"format", session_format}, {"version", session_version}};
  JsonFields(json, JsonFields::Way::write).copy(stored);
  output.write(json.dump(2) + "\n");
  output.finish();
}

}  // namespace nearglow
