#pragma once

#include "io/crs/coordinate_system.h"
#include "io/json/index.h"

namespace nearglow {

struct JsonColumn {
  std::string name;  ///< May be empty or repeated.
  JsonSchema::FieldId field = 0;
  std::optional<std::size_t> axis;  ///< For one coordinate of GeoJSON's "coordinates".
};

/// The columns that the field `root` flattens to, such as `name`, `name.x` or `name[0]`.
std::vector<JsonColumn> json_columns(const JsonSchema& schema, JsonSchema::FieldId root, std::string name);

/// The table of JSON records. It parses them again for each read.
class JsonTable final : public Table, public Georeferenced {
 public:
  JsonTable(JsonIndex index, std::vector<JsonColumn> columns, CoordinateSystem system = {});

  Row rows() const override { return index_.rows(); }
  const std::vector<std::string>& names() const override { return names_; }
  ColumnInfo info(std::size_t column) const override;
  bool is_on_disk() const override { return index_.text().disk().has_value(); }
  std::vector<Row> batch_starts() const override;
  void read_cells(std::span<const std::size_t> columns, Row first, std::span<Cell> out) const override;
  void read_numbers(std::span<const std::size_t> columns, Row first, std::span<double> out) const override;

  CoordinateSystem coordinate_system() const override { return system_; }
  std::vector<std::size_t> coordinate_columns() const override;

 private:
  /// Fills `out` with `convert(value, column)`. An absent value is a null.
  template <class Item, class Convert>
  void read(std::span<const std::size_t> columns, Row first, std::span<Item> out,
            const Convert& convert) const;

  JsonIndex index_;
  std::vector<JsonColumn> columns_;
  std::vector<std::string> names_;
  CoordinateSystem system_;
};

}  // namespace nearglow
