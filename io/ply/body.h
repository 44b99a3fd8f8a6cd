#pragma once

#include <optional>
#include <vector>

#include "core/progress_range.h"
#include "io/formats.h"
#include "io/ply/header.h"

/// A table needs fixed-size records. So a list with the same length in every point becomes one column per
/// item. A ragged list becomes a column of its lengths, and its items are left out of a copy of the bytes.
namespace nearglow {

/// Infers, record by record, the columns that an element's properties become.
class PlyShape {
 public:
  struct Column {
    std::string name;
    BinaryType type;
    bool is_padding = false;  ///< The length before a list's items, where it is always the same.
  };

  /// `element` must outlive the shape.
  explicit PlyShape(const PlyElement& element) : element_(&element), lists_(element.properties.size()) {}

  void add_length(std::size_t property, std::uint64_t length) {
    List& list = lists_[property];
    list.is_ragged = list.is_ragged || length != list.length.value_or(length);
    list.length = length;
  }

  bool is_ragged(std::size_t property) const { return lists_[property].is_ragged; }

  /// In the order of their values in a record, once the items of ragged lists are gone.
  std::vector<Column> columns() const;

  /// One for each ragged list.
  std::vector<std::string> notes() const;

 private:
  struct List {
    std::optional<std::uint64_t> length;
    bool is_ragged = false;
  };

  const PlyElement* element_;
  std::vector<List> lists_;
};

Contents read_binary_ply(const SharedBytes& bytes, const PlyHeader& header, const ProgressRange& progress);
Contents read_text_ply(const SharedBytes& bytes, const PlyHeader& header, const ProgressRange& progress);

}  // namespace nearglow
