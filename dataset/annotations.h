#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/row_set.h"
#include "dataset/added_columns.h"

namespace nearglow {

/// A name, and the rows that have it.
struct Annotation {
  std::string name;
  SharedRows rows;
  Row count = 0;
};

/// The names that the user has given to rows. A row has at most one, and each name has at least one row.
/// Copies share the sets of rows.
class Annotations {
 public:
  /// In the order in which the names were first given.
  const std::vector<Annotation>& list() const { return list_; }

  std::vector<std::string> names() const;

  /// Null if no row has this name.
  const Annotation* find(const std::string& name) const;

  /// Gives the rows this name in place of any other. An empty name only takes theirs away.
  void assign(const RowSet& rows, const std::string& name);

  /// If the new name is in use, the two are merged. An empty one removes the annotation.
  void rename(const std::string& from, const std::string& to);

  /// A text column called "annotation", with a number after that if one of `names` has taken it.
  AddedColumn column(std::vector<std::string> names) const;

 private:
  std::vector<Annotation> list_;
};

using SharedAnnotations = std::shared_ptr<const Annotations>;

/// The records with the annotations' column, or as they are if `annotations` is null.
Records with_annotations(Records records, const SharedAnnotations& annotations);

}  // namespace nearglow
