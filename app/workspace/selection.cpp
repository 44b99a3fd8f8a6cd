#include "app/workspace/selection.h"

#include <algorithm>

namespace nearglow {

void Selection::change(RowSet rows, Combine combine) {
  const SharedRows before = this->rows();
  if (combine == Combine::subtract) {
    if (!before) return;
    RowSet rest = *before;
    rest.subtract(rows);
    rows = std::move(rest);
  }
  if (combine == Combine::add && before) rows.unite(*before);
  if (before && *before == rows) return;
  push(rows.next(0, rows.rows()) < rows.rows() ? std::make_shared<const RowSet>(std::move(rows)) : nullptr);
}

void Selection::undo() {
  if (can_undo()) history_.pop_back();
}

void Selection::push(SharedRows rows) {
  if (rows == history_.back()) return;
  // The undo history holds about a gigabyte, and from 2 to 64 steps.
  const Row most_steps = std::clamp<Row>(rows ? 8'000'000'000 / rows->rows() : 64, 2, 64);
  history_.push_back(std::move(rows));
  while (history_.size() > most_steps) {
    history_.pop_front();
  }
}

}  // namespace nearglow
