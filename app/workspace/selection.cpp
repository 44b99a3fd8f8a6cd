#include "app/workspace/selection.h"

#include <algorithm>

namespace nearglow {

Marks Marks::in(const SharedParticleIds& frame) const {
  if (!particles || particles->is_like(*frame)) return {rows, annotations, absent, frame};
  Marks carried{.particles = frame};
  if (annotations)
    carried.annotations = std::make_shared<const Annotations>(annotations->carried(*particles, *frame));
  if (const SharedIds ids = rows ? particles->ids_of(*rows, absent) : absent) {
    const ParticleIds::Members members = frame->members_of(*ids);
    if (members.rows->count() > 0) carried.rows = members.rows;
    carried.absent = members.absent;
  }
  return carried;
}

Marks Marks::resized(Row count) const {
  Marks marks;
  if (rows) marks.rows = std::make_shared<const RowSet>(rows->resized(count));
  if (rows && marks.rows->next(0, count) == count) marks.rows.reset();
  if (annotations) marks.annotations = std::make_shared<const Annotations>(annotations->resized(count));
  return marks;
}

void Selection::change(RowSet rows, Combine combine) {
  const SharedRows before = this->rows();
  const SharedIds absent = combine == Combine::replace ? nullptr : marks().absent;
  if (combine == Combine::subtract) {
    if (!before) return;
    RowSet rest = *before;
    rest.subtract(rows);
    rows = std::move(rest);
  }
  if (combine == Combine::add && before) rows.unite(*before);
  if (before && *before == rows && absent == marks().absent) return;
  const bool has_none = rows.next(0, rows.rows()) == rows.rows();
  push(has_none ? nullptr : std::make_shared<const RowSet>(std::move(rows)), annotations(), absent);
}

std::shared_ptr<Annotations> Selection::next_annotations() {
  const SharedAnnotations none = std::make_shared<const Annotations>();
  for (Marks& step : history_) {
    if (!step.annotations) step.annotations = none;
  }
  return std::make_shared<Annotations>(*annotations());
}

void Selection::annotate(const RowSet& rows, const std::string& name) {
  const std::shared_ptr<Annotations> next = next_annotations();
  next->assign(rows, name);
  push(nullptr, next, nullptr);
}

void Selection::rename(const std::string& from, const std::string& to) {
  const std::shared_ptr<Annotations> next = next_annotations();
  next->rename(from, to);
  push(rows(), next, marks().absent);
}

void Selection::replace_annotations(Annotations annotations) {
  const std::shared_ptr<Annotations> next = next_annotations();
  *next = std::move(annotations);
  push(rows(), next, marks().absent);
}

void Selection::undo() {
  if (!can_undo()) return;
  undone_.push_back(history_.back());
  history_.pop_back();
  history_.back() = marks().in(undone_.back().particles);
}

void Selection::redo() {
  if (undone_.empty()) return;
  history_.push_back(undone_.back().in(marks().particles));
  undone_.pop_back();
}

void Selection::push(SharedRows rows, SharedAnnotations annotations, SharedIds absent) {
  Marks step{std::move(rows), std::move(annotations), std::move(absent), marks().particles};
  if (step == marks()) return;
  // The undo history holds about a gigabyte, and from 2 to 64 steps.
  const Row step_bytes =
      (step.rows ? step.rows->rows() / 8 : 0) + (step.particles ? step.particles->bytes() : 0);
  const Row most_steps = std::clamp<Row>(1'000'000'000 / (step_bytes + 1), 2, 64);
  history_.push_back(std::move(step));
  undone_.clear();
  while (history_.size() > most_steps) {
    history_.pop_front();
  }
}

}  // namespace nearglow
