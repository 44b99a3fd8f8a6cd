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
  const bool is_empty = rows.next(0, rows.rows()) == rows.rows();
  push({is_empty ? nullptr : std::make_shared<const RowSet>(std::move(rows)), annotations()});
}

std::shared_ptr<Annotations> Selection::next_annotations() {
  const SharedAnnotations none = std::make_shared<const Annotations>();
  for (Step& step : history_) {
    if (!step.annotations) step.annotations = none;
  }
  return std::make_shared<Annotations>(*annotations());
}

void Selection::annotate(const RowSet& rows, const std::string& name) {
  const std::shared_ptr<Annotations> next = next_annotations();
  next->assign(rows, name);
  push({nullptr, next});
}

void Selection::rename(const std::string& from, const std::string& to) {
  const std::shared_ptr<Annotations> next = next_annotations();
  next->rename(from, to);
  push({rows(), next});
}

void Selection::undo() {
  if (!can_undo()) return;
  undone_.push_back(history_.back());
  history_.pop_back();
}

void Selection::redo() {
  if (undone_.empty()) return;
  history_.push_back(undone_.back());
  undone_.pop_back();
}

void Selection::push(Step step) {
  if (step == history_.back()) return;
  // The undo history holds about a gigabyte, and from 2 to 64 steps.
  const Row most_steps = std::clamp<Row>(step.rows ? 8'000'000'000 / step.rows->rows() : 64, 2, 64);
  history_.push_back(std::move(step));
  undone_.clear();
  while (history_.size() > most_steps) {
    history_.pop_front();
  }
}

}  // namespace nearglow
