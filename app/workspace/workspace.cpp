#include "app/workspace/workspace.h"

#include <atomic>
#include <utility>

#include "app/workspace/actions.h"
#include "app/workspace/layout.h"
#include "app/workspace/load_preview.h"
#include "app/workspace/sharded/sharded_points.h"

namespace nearglow {
namespace {

std::optional<UpAxis> up_of(const ViewState& view) {
  return view.camera() != nullptr ? std::optional(view.camera()->up) : std::nullopt;
}

Row room_for_points(const Cloud& cloud) {
  const auto held = static_cast<double>(cloud.info().rows);
  const std::uint64_t free_bytes =
      cloud.sharded() != nullptr ? cloud.sharded()->free_bytes() : cloud.engine().free_bytes();
  const double free = static_cast<double>(free_bytes) / (cloud.info().dimensions() * 4);
  // Other programs need some of the host's memory.
  return static_cast<Row>((cloud.engine().backend() == Backend::cuda ? 0.95 : 0.5) * (held + free));
}

void take_look(ViewState& view, const ViewSpec& spec) {
  view.look = spec.look;
  view.figure = spec.figure;
  view.show_axes = spec.axes;
  view.show_tooltip = spec.tooltip;
  view.scene_seconds = spec.scene_seconds;
  view.paused = spec.paused;
  view.playback = spec.playback;
}

/// Frames the section or the rows that pass the filter, unless the spec says where to look.
void frame_kept_rows(ViewState& view, const Cloud& cloud, const RowState& rows, const CameraSpec& spec) {
  if (spec.bounds || spec.pose || (!rows.section && (!rows.passed || rows.dims))) return;
  const Bounds kept = cloud.bounds_of(*rows.kept.rows);
  if (rows.section && view.camera() != nullptr && !spec.side)
    return view.look_at_section(*rows.section, kept);
  if (kept.points > 0) view.fit_part(robust_bounds_of(cloud.points(), *rows.kept.rows, kept));
}

}  // namespace

Workspace::Workspace(Engines& all_engines, const ViewSpec& spec)
    : engines(all_engines), camera_spec_(spec.camera) {
  take_look(view, spec);
  view.form = spec.form;
}

void Workspace::set_cloud(Cloud cloud, RowState rows, bool keep_view, const ViewSpec* of_session) {
  cloud.set_annotations(rows.selection.annotations());
  ViewState next = view;
  if (cloud_ && !keep_view) next.playback.plays = false;
  if (of_session != nullptr) take_look(next, *of_session);
  CameraSpec camera = of_session != nullptr ? of_session->camera : camera_spec_;
  if (rows.section && !camera.up) camera.up = UpAxis{rows.section->up_axis};
  // A trajectory that only changes its engine keeps its frames, and the extent of the one that was framed.
  const bool keeps_timeline = timeline_ && cloud.source() == cloud_->source();
  Extent extent = keeps_timeline ? view.extent() : cloud.source()->extent(cloud.points());
  keep_view ? next.set_extent(std::move(extent))
            : show_first_view(next, cloud.info(), std::move(extent), camera);
  if (!keep_view && !cloud_) frame_kept_rows(next, cloud, rows, camera);
  if (!rows.is_plain()) rows.apply_style(cloud, next.height_colors());
  if (!keeps_timeline) timeline_ = timeline_for(cloud, rows);

  const auto& table = cloud.source()->info().records.table;
  if (!cloud_ ||
      (table ? table != cloud_->source()->info().records.table : cloud.source() != cloud_->source())) {
    jobs.cancel_all_but({Job::Kind::load, Job::Kind::save});
    messages.filter_error.reset();
    summary = {};
    told_.clear();
    document = std::make_shared<Document>();
  }
  copy_snapshot(HUGE_VAL);
  cloud_.emplace(std::move(cloud));
  rows_ = std::move(rows);
  rows_on_arrival_ = {};
  label_names_.clear();
  view = std::move(next);
  highlights = {};
  cluster_names = {};
  pins_before_click_.reset();
  messages.error.clear();
  // --bounds and --camera apply only to the first cloud.
  camera_spec_.bounds.reset();
  camera_spec_.pose.reset();
  if (of_session != nullptr) camera_spec_ = {};
  styled_up_ = up_of(view);
  most_points_ = room_for_points(*cloud_);
  measured_rows_ = cloud_->info().rows;
  static std::atomic<int> clouds = 0;
  cloud_number_ = ++clouds;
}

Workspace& Workspace::shown() {
  return preview && preview->workspace() != nullptr ? *preview->workspace() : *this;
}

void Workspace::replace_source(SharedSource source) {
  copy_snapshot(HUGE_VAL);
  cloud_.value().replace_source(std::move(source), view.scene_seconds);
}

void Workspace::measure_again() {
  if (cloud().info().bounds && cloud().info().bounds->points == 0) return;
  view.set_extent(cloud().source()->extent(cloud().points()));
  styled_up_.reset();
}

RecordsForJob Workspace::records_for_job() {
  if (cloud().info().records.table || cloud().sharded() != nullptr)
    return [records = cloud().records()](Progress&) { return records; };
  if (!snapshot_) snapshot_.emplace(cloud());
  RecordsForJob records = snapshot_->records();
  // The owner of live points may change them before the next frame.
  copy_snapshot(cloud().info().motion == Motion::live ? HUGE_VAL : 0);
  return [records, annotations = cloud().annotations()](Progress& progress) {
    return with_annotations(records(progress), annotations);
  };
}

void Workspace::copy_snapshot(double seconds) {
  if (snapshot_ && (!snapshot_->is_wanted() || snapshot_->copy_more(cloud(), seconds))) snapshot_.reset();
}

void Workspace::set_rows(RowState next) {
  next.derive(rows_, cloud());
  if (!next.styles_like(rows_) || (!next.is_plain() && styled_up_ != up_of(view))) {
    next.apply_style(cloud(), view.height_colors(), &rows_);
    highlights.clear_trail();
    stats.drawn_share = 0;
  }
  if (next.highlighted != rows_.highlighted) stats.drawn_share = 0;
  styled_up_ = up_of(view);
  rows_ = std::move(next);
  has_new_rows_ = true;
  if (rows_.selection.annotations() == cloud().annotations()) return;
  cloud_->set_annotations(rows_.selection.annotations());
  follow_annotations(*this);
}

void Workspace::change_rows(const std::function<void(RowState&)>& change) {
  messages.attempt([&] {
    RowState next = rows_;
    change(next);
    set_rows(std::move(next));
  });
}

void Workspace::resize(glm::ivec2 size_px, float scale) {
  view.resize(layout_of(*this, size_px, scale));
}

void Workspace::handle(const Input& input) {
  const auto* command = std::get_if<Command>(&input);
  if (command != nullptr || std::holds_alternative<Pressed>(input) || std::holds_alternative<Scrolled>(input))
    messages.notice.clear();
  if (preview && preview->handle(input)) {
    view.pointer_px = shown().view.pointer_px;
    // A drag may have begun before the preview did.
    if (!std::holds_alternative<Released>(input)) return;
  }
  messages.attempt([&] {
    if (command != nullptr) return run_command(*this, *command);
    const auto* dropped = std::get_if<Dropped>(&input);
    if (dropped == nullptr) return cloud_ ? handle_pointer(input) : view.apply(input);
    if (may_open()) open_file(*this, Paths(dropped->paths));
  });
}

void Workspace::handle_pointer(const Input& input) {
  if (const auto* pressed = std::get_if<Pressed>(&input)) {
    // A double click in 3D sets the pivot, and its first click was not meant to pin.
    const auto pins = std::exchange(pins_before_click_, std::nullopt);
    if (pins && pressed->again && view.camera() != nullptr)
      change_rows([&](RowState& next) { std::tie(next.pins, next.absent_pins) = *pins; });
  }
  view.apply(input, target_of(input));

  const std::optional<Gesture> gesture = view.gestures.apply(input, 4 * view.viewport().scale);
  if (!gesture) return;
  if (const auto* enclosed = std::get_if<Enclosed>(&*gesture)) return select(*this, *enclosed);
  if (const auto* sliced = std::get_if<Sliced>(&*gesture)) return cut_section(*this, *sliced);
  if (const std::optional<Row> row = row_at(cloud_->points(), view, std::get<Clicked>(*gesture).px)) {
    pins_before_click_.emplace(rows_.pins, rows_.absent_pins);
    toggle_pin(*this, *row);
  }
}

std::optional<Point> Workspace::target_at(std::optional<glm::dvec2> px) const {
  std::optional<Row> row;
  if (px && view.camera() != nullptr)
    cloud().points().without_waiting([&] { row = row_at(cloud().points(), view, *px); });
  return row ? std::optional(cloud().points().position_of(*row)) : std::nullopt;
}

std::optional<Point> Workspace::target_of(const Input& input) const {
  if (const auto* scrolled = std::get_if<Scrolled>(&input)) return target_at(scrolled->px);
  const auto* pressed = std::get_if<Pressed>(&input);
  return pressed != nullptr && pressed->again ? target_at(pressed->px) : std::nullopt;
}

void Workspace::finish_jobs() {
  for (bool more = true; more;) {
    const auto finish_one = [&] { more = jobs.finish_one(); };
    cloud_ ? void(messages.attempt(finish_one)) : finish_one();
  }
}

void Workspace::follow_up_axis() {
  if (rows_.section && rows_.section->up_axis != up_of(view).value_or(UpAxis()).axis)
    change_rows([](RowState& next) { next.section.reset(); });
  messages.attempt([&] { with_memory([&] { set_rows(rows_); }); });
  styled_up_ = up_of(view);
}

void Workspace::update(double now_seconds) {
  finish_jobs();
  if (ui.after_saving && !has_unsaved_annotations())
    messages.attempt(std::exchange(ui.after_saving, nullptr));
  update_backup(*this);
  resize(view.viewport().size_px, view.viewport().scale);
  const double passed_seconds =
      now_seconds - std::exchange(last_update_seconds_, now_seconds).value_or(now_seconds);
  if (jobs.find(Job::Kind::load) == nullptr) preview.reset();
  if (preview) preview->update(*this, now_seconds);
  if (!cloud_) return;
  if (timeline_) messages.attempt([&] { update_timeline(now_seconds); });
  if (ui.is_interactive && cloud_->record_cache() == nullptr) cloud_->stop_waiting();
  if (RecordCache* records = cloud_->record_cache()) messages.attempt([&] { records->update(); });
  constexpr double copying_seconds = 0.008;
  copy_snapshot(copying_seconds);
  if (scene_moves() && !snapshot_) view.pass_time(passed_seconds);
  cloud_->update(view.scene_seconds);
  if (cloud_->info().motion == Motion::live) messages.attempt([&] { follow_points(); });
  if (styled_up_ != up_of(view)) follow_up_axis();
  update_summary(*this);
  has_new_points_ = false;
}

void Workspace::hover(std::optional<Candidate> first_best, double now_seconds) {
  if (!cloud_) return;
  const Stopwatch watch;
  const std::optional<double> search_seconds =
      highlights.update(cloud_->points(), view, rows_, first_best, now_seconds, !ui.is_interactive);
  cluster_names.update(*cloud_, rows_, view.extent(), view.figure.shows_names);
  stats.engine_seconds += watch.seconds();
  if (!search_seconds && !first_best) return;
  stats.search_seconds = search_seconds.value_or(0) + (first_best ? stats.pass_seconds : 0);
  stats.search_moved = first_best.has_value();
}

const std::vector<Neighbour>& Workspace::neighbours_of(Row row) {
  const std::vector<Neighbour>* found = nullptr;
  with_memory([&] { found = &highlights.neighbours_of(row, cloud().points(), rows_); });
  return *found;
}

const Palette& Workspace::color_map() const {
  static const Palette on_dark = palette_of("glacier");
  static const Palette on_light = palette_of("viridis");
  return rows_.coloring ? rows_.palette : view.figure.theme == Theme::light ? on_light : on_dark;
}

bool Workspace::has_unsaved_annotations() const {
  return edition_of(rows_.selection.annotations()) != edition_of(document->saved_annotations);
}

void Workspace::finish() {
  jobs.cancel_all_but({Job::Kind::save});
  copy_snapshot(HUGE_VAL);
  while (!jobs.wait(1)) {
  }
  finish_jobs();
  if (user_state) user_state->remove_backup();
}

}  // namespace nearglow
