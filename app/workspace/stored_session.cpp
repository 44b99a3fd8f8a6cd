#include "app/workspace/stored_session.h"

#include "io/row_bitmap.h"

namespace nearglow {

StoredRows StoredRows::of(const SharedRows& set, const SharedIds& absent_ids) {
  StoredRows stored{.count = set ? set->count() : 0};
  if (stored.count > most_listed) {
    stored.bitmap = bitmap_text(*set);
  } else {
    stored.rows = set ? set->list(0, set->rows()) : std::vector<Row>();
  }
  if (absent_ids) stored.absent = absent_ids->list();
  return stored;
}

RowSet StoredRows::to_set(Row all_rows) const {
  RowSet set = bitmap ? parse_bitmap(*bitmap, all_rows) : RowSet(all_rows);
  for (const Row row : rows.value_or(std::vector<Row>())) {
    if (row >= all_rows) throw Error(fmt::format("it lists the row {} of {}", row, counted(all_rows, "row")));
    set.add(row);
  }
  if (set.count() != count) throw Error("a set of rows does not have as many as its count says");
  return set;
}

// How each type is stored. JsonFields finds these functions by their arguments' namespace. The names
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

void describe(JsonFields& fields, AbsentPin& pin) {
  fields("id", pin.id);
  fields("place", pin.place);
}

void describe(JsonFields& fields, Playback& playback) {
  fields("fps", playback.fps, Playback::least_fps, Playback::most_fps);
  fields("loop", playback.loops);
  fields("trail", playback.trail_frames, 0, Playback::most_trail_frames);
  fields("follow", playback.follows);
}

struct StoredFlame {
  std::string name;
  std::vector<FlameTransform> transforms;
  FlameRecipe::Weights weights;
};

void describe(JsonFields& fields, StoredRows& set) {
  fields("count", set.count);
  fields("rows", set.rows);
  fields("bitmap", set.bitmap);
  fields.added("absent", set.absent);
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

void describe(JsonFields& fields, StoredSession& session) {
  fields("file", session.file);
  fields("scene", session.scene);
  fields["file"].require(session.file.has_value() != session.scene.has_value(),
                         R"(or "scene" must be set, and not both)");
  describe_view(fields["view"], session.view);
  describe_color(fields["color"], session.view.rows);
  describe_filter(fields["filter"], session.view.rows);
  fields("pins", session.view.rows.pins);
  fields.added("absent_pins", session.view.rows.absent_pins);
  fields.require(session.view.rows.absent_pins.size() <= RowState::most_pins, "has too many pins");
  fields.added("playback", session.view.playback);
  fields("selection", session.selection);
  fields("annotations", session.annotations);
  fields("annotation_column", session.view.rows.annotation_column);
  fields("backup_of", session.backup_of);
}

}  // namespace nearglow
