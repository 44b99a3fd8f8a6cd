// PLY: a header that declares elements and their properties, then each element's records in text or binary.

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "dataset/column_names.h"
#include "io/bytes/window.h"
#include "io/formats.h"
#include "io/limits.h"
#include "io/ply/body.h"

namespace nearglow {

std::vector<PlyShape::Column> PlyShape::columns() const {
  std::vector<Column> columns;
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    const PlyProperty& property = element_->properties[i];
    if (!property.length_type) {
      columns.push_back({property.name, property.type});
      continue;
    }
    columns.push_back({property.name + ".length", *property.length_type, !is_ragged(i)});
    if (const std::uint64_t bytes = lists_[i].length.value_or(0);
        property.is_text && !is_ragged(i) && bytes > 0) {
      columns.push_back({property.name, {BinaryType::Kind::narrow_text, bytes}});
      continue;
    }
    for (std::uint64_t item = 0; !is_ragged(i) && item < lists_[i].length.value_or(0); ++item) {
      require_column_count(columns.size() + 1);
      columns.push_back({item_name(property.name, item), property.type});
    }
  }
  return columns;
}

std::vector<std::string> PlyShape::notes() const {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < lists_.size(); ++i) {
    if (!is_ragged(i)) continue;
    notes.push_back(fmt::format("the list {} varies in length, so only its length is kept",
                                excerpt(element_->properties[i].name)));
  }
  return notes;
}

Contents read_ply(const SharedBytes& bytes, const LoadOptions& /*options*/, const ProgressRange& progress) {
  const PlyHeader header = parse_head(*bytes, parse_ply_header);
  return (header.is_text ? read_text_ply : read_binary_ply)(bytes, header, progress);
}

}  // namespace nearglow
