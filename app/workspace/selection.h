#pragma once

#include <deque>

#include "core/row_set.h"

namespace nearglow {

enum class Combine { replace, add, subtract };

/// The selected rows, and what they were before.
class Selection {
 public:
  /// Null if there are none.
  SharedRows rows() const { return history_.back(); }
  bool can_undo() const { return history_.size() > 1; }

  void change(RowSet rows, Combine combine);
  void clear() { push(nullptr); }
  void undo();

 private:
  void push(SharedRows rows);

  std::deque<SharedRows> history_{SharedRows()};
};

}  // namespace nearglow
