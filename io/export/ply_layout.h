#pragma once

#include <unordered_map>

#include "io/export/column_types.h"

namespace nearglow {

/// How an export's columns become PLY's properties, in the types and names that every reader takes. Comments
/// say how to restore the rest: see PlyComments.
struct PlyLayout {
  enum class Coding { float32, float64, integer, packed_color, label, row_text };

  struct Field {
    std::size_t column = 0;
    Coding coding = Coding::float64;
    std::size_t size_bytes = 8;
    std::string type = "double";  ///< For 8-byte integers, "int64" or "uint64".
    std::string name;
    int color_shift = 0;          ///< The lowest bit to take of a packed colour.
    std::optional<Cell> missing;  ///< What stands for a missing integer.
    std::unordered_map<std::string, std::uint32_t> index_of_label;
    bool is_literal = false;    ///< Text such as "NA" is a value.
    std::size_t text_slot = 0;  ///< Its place in `row_texts`.
  };

  PlyLayout(const ExportBatches& batches, const std::vector<ColumnType>& types);

  std::string header() const;

  Row rows;
  std::vector<Field> fields;
  /// The element "text" holds the labels, and then for each row its texts of these columns.
  std::vector<std::string> labels;
  std::vector<std::size_t> row_texts;
};

}  // namespace nearglow
