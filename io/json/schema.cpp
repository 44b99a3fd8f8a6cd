#include "io/json/schema.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "dataset/number.h"
#include "io/limits.h"

namespace nearglow {
namespace {

/// As for Arrow: a longer list stays one column of text, as does what is nested deeper.
constexpr std::size_t most_ragged_items = 4;
constexpr std::size_t most_levels = 8;
/// Each part repeats its parents' keys in its name.
constexpr std::size_t longest_path_bytes = 1024;

enum KindBit : unsigned {
  has_booleans = 1,
  has_integers = 2,
  has_negatives = 4,  ///< Integers too, as are the next two.
  has_large = 8,      ///< Beyond int64.
  has_huge = 16,      ///< Beyond uint64.
  has_floats = 32,
  has_strings = 64,
  has_lists = 128,
  has_objects = 256,
};

template <class Integer>
bool fits_in(std::string_view digits) {
  Integer number = 0;
  return std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc{};
}

unsigned kind_of_number(std::string_view text) {
  if (text.ends_with('N')) return 0;
  if (!std::ranges::all_of(text, [](char c) { return c == '-' || (c >= '0' && c <= '9'); }))
    return has_floats;
  constexpr std::size_t safe_digits = 18;
  if (text.size() <= safe_digits || fits_in<std::int64_t>(text))
    return text.starts_with('-') ? has_negatives : has_integers;
  return fits_in<std::uint64_t>(text) ? has_large : has_huge;
}

unsigned kind_bit_of(const JsonValue& value) {
  using enum JsonValue::Kind;
  if (value.kind == number) return kind_of_number(value.text);
  if (value.kind == string) return has_strings;
  if (value.kind == boolean) return has_booleans;
  return value.size == 1 ? 0U : value.kind == list ? has_lists : has_objects;
}

/// Visits a record depth first. `enter(field, value)` says whether to visit the value's parts, and
/// `part_of(field, is_item, place, key)` gives the field of each, or 0 to skip it.
template <class Enter, class PartOf>
void walk_record(const JsonValue& record, const Enter& enter, const PartOf& part_of) {
  struct Level {
    const JsonValue* container;
    JsonSchema::FieldId field;
    std::size_t place;
  };
  if (!enter(0, record)) return;
  std::array<Level, max_json_depth + 1> levels;
  levels[0] = {&record, 0, 0};
  std::size_t depth = 0;
  for (const JsonValue* value = record.first(); value != record.end();) {
    while (value == levels[depth].container->end()) {
      --depth;
    }
    Level& level = levels[depth];
    const JsonSchema::FieldId field =
        part_of(level.field, level.container->kind == JsonValue::Kind::list, level.place++, value->key);
    const bool descends = field != 0 && enter(field, *value) && value->size > 1;
    if (descends) levels[++depth] = {value, field, 0};
    value = descends ? value->first() : value->end();
  }
}

}  // namespace

GeoPosition::GeoPosition(const JsonValue& coordinates) {
  const bool is_lone_multipoint = coordinates.size > 2 && coordinates.first()->end() == coordinates.end();
  const JsonValue& position = is_lone_multipoint ? *coordinates.first() : coordinates;
  const std::span values(position.first(), position.end());
  if (position.kind != JsonValue::Kind::list || values.size() < 2 ||
      std::ranges::any_of(values, &JsonValue::is_container))
    return;
  count = std::min(values.size(), numbers.size());
  for (std::size_t axis = 0; axis < count; ++axis) {
    numbers[axis] = plain_number(values[axis].text);
  }
  // A height of null or NaN leaves a point on the plane.
  if (count == 3 && std::isnan(numbers[2])) count = 2;
}

bool JsonSchema::Field::is_flattened() const {
  const bool is_ragged = fewest_items != most_items;
  const bool fits = most_items <= (is_ragged ? most_ragged_items : max_list_columns);
  return !is_opaque && (kinds == has_objects || (kinds == has_lists && fits));
}

ColumnInfo JsonSchema::Field::info() const {
  using enum ColumnInfo::Storage;
  const auto has_only = [&](unsigned allowed) { return kinds != 0 && (kinds & ~allowed) == 0; };
  if (has_only(has_booleans)) return {.storage = integer, .is_boolean = true, .has_nulls = true};
  if (has_only(has_integers | has_negatives) || has_only(has_integers | has_large))
    return {.storage = integer, .has_nulls = true};
  // Integers that fit no one type keep their digits as text.
  const bool is_float = kinds == 0 || (has_only(has_strings - has_integers) && (kinds & has_floats) != 0);
  return {.storage = is_float ? float64 : text, .has_nulls = true};
}

bool JsonSchema::Field::needs_unsigned() const {
  return (kinds & has_large) != 0;
}

JsonSchema::JsonSchema(std::optional<std::string_view> geometry_key) : fields_(1) {
  if (!geometry_key) return;
  const FieldId geometry = geometry_key->empty() ? 0 : add_part(0, false, 0, *geometry_key);
  fields_[add_part(geometry, false, 0, "geometries")].is_opaque = true;
  coordinates_ = add_part(geometry, false, 0, "coordinates");
  fields_.back().is_opaque = true;
}

JsonSchema::FieldId JsonSchema::part_of(FieldId parent, bool is_item, std::size_t place,
                                        std::string_view key) const {
  const Field& field = fields_[parent];
  if (is_item) return place < field.items.size() ? field.items[place] : 0;
  // Most records have their keys in the same order.
  if (place < field.members.size() && fields_[field.members[place]].key == key) return field.members[place];
  const auto found = field.member_named.find(key);
  return found != field.member_named.end() ? found->second : 0;
}

JsonSchema::FieldId JsonSchema::add_part(FieldId parent, bool is_item, std::size_t place,
                                         std::string_view key) {
  if (const FieldId known = part_of(parent, is_item, place, key); known != 0) return known;
  require_column_count(fields_.size() / 2);  // Some fields only hold others.
  const auto id = static_cast<FieldId>(fields_.size());
  Field& owner = fields_[parent];
  Field part{.key = std::string(is_item ? "" : key), .parent = parent, .is_item = is_item};
  part.path_bytes = owner.path_bytes + part.key.size();
  part.level = owner.level + 1;
  part.is_opaque = part.level > most_levels || part.path_bytes > longest_path_bytes;
  (is_item ? owner.items : owner.members).push_back(id);
  if (!is_item) owner.member_named.emplace(key, id);
  fields_.push_back(std::move(part));
  return id;
}

void JsonSchema::add(const JsonValue& record) {
  const auto enter = [&](FieldId id, const JsonValue& value) {
    Field& field = fields_[id];
    const unsigned kind = kind_bit_of(value);
    field.kinds |= kind;
    if (kind < has_lists) return false;
    if (id == coordinates_) {
      const std::size_t count = GeoPosition(value).count;
      ++(count > 0 ? shapes_.points_with[count] : shapes_.others);
    } else if (kind == has_lists) {
      std::size_t items = 0;
      for (const JsonValue* item = value.first(); item != value.end(); item = item->end()) {
        ++items;
      }
      field.fewest_items = std::min(field.fewest_items, items);
      field.most_items = std::max(field.most_items, items);
    }
    // A geometry keeps its coordinates whatever other records have in its place.
    return field.is_flattened() ||
           (coordinates_ && id == fields_[*coordinates_].parent && kind == has_objects);
  };
  walk_record(record, enter, [&](auto... part) { return add_part(part...); });
}

void JsonSchema::add(const JsonSchema& later) {
  std::vector<FieldId> ids(later.fields_.size());
  std::vector<std::size_t> items_seen(ids.size());
  for (FieldId id = 0; id < ids.size(); ++id) {
    const Field& from = later.fields_[id];
    if (id > 0) ids[id] = add_part(ids[from.parent], from.is_item, items_seen[from.parent], from.key);
    if (from.is_item) ++items_seen[from.parent];
    Field& field = fields_[ids[id]];
    field.kinds |= from.kinds;
    field.fewest_items = std::min(field.fewest_items, from.fewest_items);
    field.most_items = std::max(field.most_items, from.most_items);
  }
  for (std::size_t count = 0; count < shapes_.points_with.size(); ++count) {
    shapes_.points_with[count] += later.shapes_.points_with[count];
  }
  shapes_.others += later.shapes_.others;
}

void JsonSchema::find(const JsonValue& record, const std::vector<char>& entered,
                      std::vector<const JsonValue*>& found) const {
  const auto enter = [&](FieldId id, const JsonValue& value) {
    found[id] = &value;
    return entered[id] != 0;
  };
  walk_record(record, enter, [&](auto... part) { return part_of(part...); });
}

}  // namespace nearglow
