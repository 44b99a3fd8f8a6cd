#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/row_set.h"
#include "dataset/added_columns.h"
#include "dataset/particle_ids.h"

namespace nearglow {

/// A name, and the rows that have it.
struct Annotation {
  std::string name;
  SharedRows rows;
  Row count = 0;
  SharedIds absent;  ///< In a trajectory, the particles that have it and that this frame lacks.
};

/// The names that the user has given to rows. A row has at most one, and each name has at least one row or
/// absent particle. Copies share the sets of rows.
class Annotations {
 public:
  /// In the order in which the names were first given.
  const std::vector<Annotation>& list() const { return list_; }

  std::vector<std::string> names() const;

  /// Null if no row has this name.
  const Annotation* find(const std::string& name) const;

  /// Gives the rows this name in place of any other. An empty name only takes theirs away. `absent` particles
  /// get it too, and must have no other.
  void assign(const RowSet& rows, const std::string& name, const SharedIds& absent = nullptr);

  /// If the new name is in use, the two are merged. An empty one removes the annotation.
  void rename(const std::string& from, const std::string& to);

  /// The same names on the same particles, in another frame.
  Annotations carried(const ParticleIds& from, const ParticleIds& to) const;

  /// The same names on the same rows, as far as they go, among `rows` rows.
  Annotations resized(Row rows) const;

  /// The same, with their sets of rows on the ranks.
  Annotations scattered_over(const SharedShares& shares) const;

  /// Every change gives a new one, and another frame does not. It is 0 while there are no names.
  std::uint64_t edition() const { return list_.empty() ? 0 : edition_; }

  /// A text column called "annotation", with a number after that if one of `names` has taken it.
  AddedColumn column(std::vector<std::string> names) const;

 private:
  std::vector<Annotation> list_;
  std::uint64_t edition_ = 0;
};

using SharedAnnotations = std::shared_ptr<const Annotations>;

inline std::uint64_t edition_of(const SharedAnnotations& annotations) {
  return annotations ? annotations->edition() : 0;
}

/// The records with the annotations' column, or as they are if `annotations` is null.
Records with_annotations(Records records, const SharedAnnotations& annotations);

}  // namespace nearglow
