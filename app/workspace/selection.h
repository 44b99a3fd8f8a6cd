#pragma once

#include <deque>
#include <vector>

#include "core/row_set.h"
#include "dataset/annotations.h"

namespace nearglow {

enum class Combine { replace, add, subtract };

/// The selected rows and the annotations, at one moment.
struct Marks {
  SharedRows rows;  ///< Null if there are none.
  SharedAnnotations annotations;

  /// In a trajectory, the selected particles that this frame lacks, and the frame's ids.
  SharedIds absent;
  SharedParticleIds particles;

  /// The marks of the same particles in another frame.
  Marks in(const SharedParticleIds& frame) const;

  /// The marks of the same rows, as far as they go, among `count` rows.
  Marks resized(Row count) const;

  bool operator==(const Marks&) const = default;
};

/// The marks, with a history for undo.
class Selection {
 public:
  Selection() : Selection(Marks()) {}
  explicit Selection(Marks marks) : history_{std::move(marks)} {}

  const Marks& marks() const { return history_.back(); }

  /// Null if there are none.
  SharedRows rows() const { return marks().rows; }
  /// Whether nothing is selected, in this frame or any other.
  bool is_empty() const { return !rows() && !marks().absent; }

  /// Null until there has been one. After that their column stays, since a filter or a colouring may use it.
  SharedAnnotations annotations() const { return marks().annotations; }

  /// Goes to another frame, where the present marks are `carried`.
  void move_to(Marks carried) { history_.back() = std::move(carried); }

  bool can_undo() const { return history_.size() > 1; }
  bool can_redo() const { return !undone_.empty(); }

  void change(RowSet rows, Combine combine);
  void clear() { push(nullptr, annotations(), nullptr); }

  /// Names some rows, or with no name takes theirs away, and clears the selection.
  void annotate(const RowSet& rows, const std::string& name);
  void rename(const std::string& from, const std::string& to);
  void replace_annotations(Annotations annotations);

  void undo();
  void redo();

 private:
  /// A copy to change.
  std::shared_ptr<Annotations> next_annotations();
  void push(SharedRows rows, SharedAnnotations annotations, SharedIds absent);

  std::deque<Marks> history_;
  std::vector<Marks> undone_;  ///< The last is redone first.
};

}  // namespace nearglow
