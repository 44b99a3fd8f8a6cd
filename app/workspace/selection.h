#pragma once

#include <deque>
#include <vector>

#include "core/row_set.h"
#include "dataset/annotations.h"

namespace nearglow {

enum class Combine { replace, add, subtract };

/// The selected rows and the annotations, with one history of both for undo.
class Selection {
 public:
  Selection() : Selection(nullptr, nullptr) {}
  Selection(SharedRows rows, SharedAnnotations annotations)
      : history_{{std::move(rows), std::move(annotations)}} {}

  /// Null if there are none.
  SharedRows rows() const { return history_.back().rows; }

  /// Null until there has been one. After that their column stays, since a filter or a colouring may use it.
  SharedAnnotations annotations() const { return history_.back().annotations; }

  bool can_undo() const { return history_.size() > 1; }
  bool can_redo() const { return !undone_.empty(); }

  void change(RowSet rows, Combine combine);
  void clear() { push({nullptr, annotations()}); }

  /// Names some rows, or with no name takes theirs away, and clears the selection.
  void annotate(const RowSet& rows, const std::string& name);
  void rename(const std::string& from, const std::string& to);

  void undo();
  void redo();

 private:
  struct Step {
    SharedRows rows;
    SharedAnnotations annotations;

    bool operator==(const Step&) const = default;
  };

  /// A copy to change.
  std::shared_ptr<Annotations> next_annotations();
  void push(Step step);

  std::deque<Step> history_;
  std::vector<Step> undone_;  ///< The last is redone first.
};

}  // namespace nearglow
