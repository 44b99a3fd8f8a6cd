#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dataset/table.h"
#include "io/json/parser.h"

namespace nearglow {

/// The position that GeoJSON's "coordinates" hold, if they hold exactly one.
struct GeoPosition {
  std::array<double, 4> numbers{};
  std::size_t count = 0;  ///< 0 for any other shape.

  explicit GeoPosition(const JsonValue& coordinates);
};

/// All that the records of a file hold, as a tree of fields.
class JsonSchema {
 public:
  /// An index. The record itself is the first, and a field comes after its parent.
  using FieldId = std::uint32_t;

  /// A place in the records, such as `pos.x` or `xyz[0]`.
  struct Field {
    std::string key;  ///< If it is a member of an object.
    FieldId parent = 0;
    bool is_item = false;
    /// It has no parts, whatever it holds: it is nested too deep, or part of a geometry.
    bool is_opaque = false;
    std::size_t path_bytes = 0;
    std::size_t level = 0;

    std::vector<FieldId> members;  ///< As they first appear.
    std::map<std::string, FieldId, std::less<>> member_named;
    std::vector<FieldId> items;

    /// The kinds of value that it has, as bits. Null, NaN and an empty list or object are missing values.
    unsigned kinds = 0;
    std::size_t fewest_items = SIZE_MAX;
    std::size_t most_items = 0;

    /// Whether its parts become columns in its place.
    bool is_flattened() const;
    ColumnInfo info() const;
    bool needs_unsigned() const;
  };

  /// What the geometries are.
  struct Shapes {
    std::array<Row, 5> points_with{};  ///< By their count of coordinates.
    Row others = 0;
  };

  /// `geometry_key` is that of the member with GeoJSON's geometry. If it is empty, each record is one.
  explicit JsonSchema(std::optional<std::string_view> geometry_key);

  void add(const JsonValue& record);
  /// Adds a schema of later records.
  void add(const JsonSchema& later);

  const std::vector<Field>& fields() const { return fields_; }
  std::optional<FieldId> coordinates() const { return coordinates_; }
  const Shapes& shapes() const { return shapes_; }

  /// Sets `found[field]` for each field of `record` whose parent is `entered`.
  void find(const JsonValue& record, const std::vector<char>& entered,
            std::vector<const JsonValue*>& found) const;

 private:
  /// The field of the value at `place` in a container of the field `parent`, or 0.
  FieldId part_of(FieldId parent, bool is_item, std::size_t place, std::string_view key) const;
  FieldId add_part(FieldId parent, bool is_item, std::size_t place, std::string_view key);

  std::vector<Field> fields_;
  std::optional<FieldId> coordinates_;
  Shapes shapes_;
};

}  // namespace nearglow
