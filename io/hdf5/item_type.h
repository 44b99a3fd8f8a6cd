#pragma once

#include <string>
#include <vector>

#include "core/error.h"
#include "io/binary_table.h"
#include "io/hdf5/library.h"

namespace nearglow {

/// A sound part of a file that nearglow does not read. The rest of the file may still be of use.
class Unreadable : public Error {
 public:
  using Error::Error;
};

/// One value of an item.
struct Hdf5Field {
  enum class Text { no, zero_padded, space_padded, pointer };

  BinaryColumn column;  ///< Its offset is from the item's start, and its name is empty for a plain item.
  Text text = Text::no;

  /// The text of the value at `address`.
  std::string text_at(const char* address) const;
};

/// The layout of a dataset's items in memory.
struct ItemType {
  /// Values of other types, such as references and ragged arrays, get no field.
  explicit ItemType(const Hdf5Id& stored);

  Hdf5Id id;
  std::size_t size_bytes = 0;
  std::vector<Hdf5Field> fields;
  std::vector<std::string> skipped;  ///< The names of those other values.
  bool is_as_stored = true;          ///< The file's bytes need no conversion.

  bool is_plain() const { return fields.size() == 1 && fields.front().column.name.empty(); }
  bool is_number() const;
};

}  // namespace nearglow
