// How a workspace goes from one frame of a trajectory to another.

#include <glm/geometric.hpp>
#include <utility>

#include "app/workspace/workspace.h"
#include "dataset/column_names.h"

namespace nearglow {

std::unique_ptr<Timeline> Workspace::timeline_for(const Cloud& cloud, const RowState& rows) const {
  auto frame = std::dynamic_pointer_cast<const FileSource>(cloud.source());
  if (!frame || !frame->dataset.frame) return nullptr;
  const std::uint64_t budget_bytes = std::min<std::uint64_t>(engines.budgets().host_bytes / 2, 2'000'000'000);
  return std::make_unique<Timeline>(std::move(frame), rows, budget_bytes, ui.is_interactive);
}

bool Workspace::holds_frame() {
  // What the user has just done is seen, and reported, on the frame where it was done.
  const bool has_new_rows = std::exchange(has_new_rows_, false);
  using enum Job::Kind;
  return has_new_rows || std::ranges::any_of(std::array{load, color, filter, search, axes},
                                             [&](Job::Kind kind) { return jobs.find(kind) != nullptr; });
}

void Workspace::update_timeline(double now_seconds) {
  Playback& playback = view.playback;
  timeline_->prepare(rows_, playback);
  if (const SharedFrame frame = holds_frame() ? nullptr : timeline_->next_frame(playback, now_seconds)) {
    const bool played = std::exchange(playback.plays, false);
    with_memory([&] { show_frame(frame); });
    playback.plays = played;
    timeline_->prepare(rows_, playback);
  }

  const auto [centre, step] = timeline_->follow(rows_, playback.follows);
  centre ? view.centre_on(*centre) : view.shift(step);

  tell_once(timeline_->count().note());
}

void Workspace::tell_once(const std::string& note) {
  if (note.empty() || !told_.insert(note).second || std::ranges::count(cloud().info().notes, note) > 0)
    return;
  messages.log(cloud().info().name + ": " + note);
  messages.notes.push_back(note);
}

void Workspace::show_frame(const SharedFrame& frame) {
  Cloud& cloud = cloud_.value();
  const Frame before = timeline_->shown();
  const auto put_on_engine = [&](const Frame& which, RowState& rows) {
    cloud.show_frame(which.source, which.marks.annotations);
    rows.derive_anew(cloud);
    if (!rows.is_plain()) rows.apply_style(cloud, view.height_colors());
  };
  // One search finds the lit rows and the pins.
  const ParticleIds& from = *before.info().particles;
  std::vector<Row> few = highlights.lit_rows();
  const std::size_t lit = few.size();
  few.insert(few.end(), rows_.pins.begin(), rows_.pins.end());
  std::vector<std::optional<Row>> found = carried_rows(few, from, *frame->info().particles);
  std::ranges::transform(found, few.begin(), [](std::optional<Row> row) { return row.value_or(0); });
  found.resize(lit);
  RowState next = frame->carried(rows_, from, few);
  if (rows_.labels != rows_on_arrival_.labels) label_names_ = names_at(rows_.labels, cloud.info().columns);
  try {
    put_on_engine(*frame, next);
  } catch (const std::exception&) {
    if (cloud.source() != before.source) put_on_engine(before, rows_);
    throw;
  }
  next.labels = columns_with(label_names_, cloud.info().columns);

  rows_ = rows_on_arrival_ = std::move(next);
  timeline_->arrive(frame);
  highlights.move_to(std::move(found), rows_);
  if (pins_before_click_) frame->carry_pins(pins_before_click_->first, pins_before_click_->second, from, few);
  if (rows_.pin_count() > 0 || !rows_.selection.is_empty() || rows_.selection.annotations())
    tell_once(frame->warning_on_marks(from));
  const Bounds& framed = view.extent().all;
  const Bounds& now = frame->source->dataset.bounds;
  const Point reach = glm::max(now.max - framed.centre(), framed.centre() - now.min);
  if (now.points > 0 && !view.is_moved_by_user() && glm::length(reach) > 3 * glm::length(framed.half_size()))
    messages.notice = "The points have left the view. F fits it to this frame";
  cluster_names = {};
  summary = {};
  jobs.cancel(Job::Kind::summary);
  document->identity = std::make_shared<FileIdentity>(std::vector<std::string>());
}

}  // namespace nearglow
