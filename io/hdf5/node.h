#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/bytes/file_bytes.h"
#include "io/hdf5/item_type.h"

namespace nearglow {

/// A group or a dataset of an open file.
class Hdf5Node {
 public:
  /// The file's root group.
  explicit Hdf5Node(const SharedBytes& bytes);

  const Hdf5Id& id() const { return id_; }
  /// With no leading slash.
  const std::string& path() const { return path_; }
  bool is_group() const { return kind_ == H5I_GROUP; }
  bool is_dataset() const { return kind_ == H5I_DATASET; }

  /// Whether a link of this name is there, wherever it leads.
  bool has(const std::string& name) const;
  /// Follows a relative path. Throws Unreadable for a link to another file, or to nothing.
  std::optional<Hdf5Node> find(const std::string& path) const;
  /// The same, but throws an Error if it is not there.
  Hdf5Node at(const std::string& path) const;

  /// The names of a group's links, in order.
  std::vector<std::string> names() const;
  /// The paths of all links below it. Each group is entered once, and none through a soft link.
  std::vector<std::string> paths_below() const;

  /// An attribute's values. Empty if there is none, or it holds another kind.
  std::vector<std::string> texts(const char* attribute) const;
  std::vector<double> numbers(const char* attribute) const;
  /// The first of its texts, or "".
  std::string text(const char* attribute) const;
  /// Its one number, as a column of `type` would give it.
  std::optional<Cell> value_of_type(const char* attribute, const BinaryType& type) const;

 private:
  Hdf5Node(Hdf5Id id, std::string path);

  std::optional<Hdf5Node> child(const std::string& name) const;
  std::vector<Cell> cells(const char* attribute) const;

  Hdf5Id id_;
  std::string path_;
  H5I_type_t kind_;
};

}  // namespace nearglow
