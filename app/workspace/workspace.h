#pragma once

#include "app/workspace/cluster_names.h"
#include "app/workspace/frame_stats.h"
#include "app/workspace/highlights.h"
#include "app/workspace/jobs.h"
#include "app/workspace/messages.h"
#include "app/workspace/snapshot.h"
#include "app/workspace/time/timeline.h"
#include "app/workspace/user_state.h"
#include "app/workspace/view_spec.h"
#include "dataset/summary.h"

namespace nearglow {

/// What commands ask of the user interface, if there is one. The interface clears a request once it is done.
struct UiState {
  bool is_interactive = false;
  bool is_driven = false;  ///< Another program supplies each step's points, and can be asked to pause.
  bool may_quit = true;    ///< A notebook's view ends only when its kernel closes it.
  bool show_panel = false;
  bool show_help = false;
  /// What would lose unsaved annotations, while the user is asked about them. It is done once they are saved.
  std::function<void()> after_saving;

  std::optional<Command> focus;  ///< The text box of this command should get the keyboard.
  std::optional<std::string> to_clipboard;
  bool wants_screenshot = false;
  bool wants_to_quit = false;
};

/// Statistics of the selection, which a job computes.
struct SelectionSummary {
  std::pair<SharedRows, std::vector<std::size_t>> rows_and_columns;
  std::vector<ColumnSummary> columns;  ///< Empty until the job has ended.
};

/// How the present rows stand to a session file.
struct Document {
  std::string path;                ///< Empty until there is one.
  std::optional<FileStamp> stamp;  ///< Of that file, when it was last read or written.
  SharedAnnotations saved_annotations;
  std::shared_ptr<FileIdentity> identity;  ///< Of the source, if that is a file.
  std::weak_ptr<const void> saving;        ///< Lives as long as a job writes the file.
};

class LoadPreview;

/// All of the viewer's state. It knows no window: a Renderer draws it, and input or the functions of
/// actions.h change it.
class Workspace {
 public:
  /// It starts with no points, so the spec's rows are left to open().
  explicit Workspace(Engines& all_engines, const ViewSpec& spec = {});

  Engines& engines;
  ViewState view;
  Highlights highlights;
  ClusterNames cluster_names;
  SelectionSummary summary;
  std::shared_ptr<Document> document = std::make_shared<Document>();
  std::optional<UserState> user_state;  ///< Only the program's own window has one.
  UiState ui;
  FrameStats stats;
  Messages messages;
  JobQueue jobs;
  std::shared_ptr<LoadPreview> preview;  ///< While a file is being opened.

  /// The workspace whose points are on screen: this one, or that of its preview.
  Workspace& shown();

  bool has_cloud() const { return cloud_.has_value(); }
  const Cloud& cloud() const { return cloud_.value(); }
  const RowState& rows() const { return rows_; }
  /// No two calls of set_cloud() give the same, in any workspace.
  int cloud_number() const { return cloud_number_; }

  /// Null unless the points are a frame of a trajectory.
  Timeline* timeline() const { return timeline_.get(); }
  /// rows() as it was when the last change of frame ended.
  const RowState& rows_on_arrival() const { return rows_on_arrival_; }

  /// The one way to replace the points, other than by another frame. It replaces all that is keyed by row,
  /// and cancels the jobs that read the old rows unless only the engine or the axes change. If it throws,
  /// nothing changes. A session's view replaces the look and the camera.
  void set_cloud(Cloud cloud, RowState rows = {}, bool keep_view = false,
                 const ViewSpec* of_session = nullptr);
  /// See Cloud::replace_source.
  void replace_source(SharedSource source);

  /// Goes on to a caller's next points or colours, of any count but the same dimensions. The view stays, and
  /// so does all that is keyed by row, on the rows that are left. With no `color`, the colouring keeps its
  /// column. If `color` does not suit the source, it throws and nothing changes.
  void continue_with(const SharedSource& source, const std::optional<ColorRequest>& color);

  /// Fits the view again if a caller's points have grown out of it, unless the user has moved it. update()
  /// does that for live points.
  void follow_points();

  /// Whether continue_with() was called since the last update() ended.
  bool has_new_points() const { return has_new_points_; }

  /// Measures points that have moved, so that framing and heights suit them as they are now.
  void measure_again();

  /// The points' records as they are now. Those of a large scene arrive over the next calls of update().
  RecordsForJob records_for_job();

  /// Takes a changed copy of rows(), and restyles the points to match. If it throws, nothing changes.
  void set_rows(RowState next);
  /// The same, with any error left in `messages`.
  void change_rows(const std::function<void(RowState&)>& change);

  /// The steps of a frame, in their order. `now_seconds` never goes back, and `first_best` is what
  /// Renderer::draw_points returned. While there are no points, update() throws what a load threw.
  void resize(glm::ivec2 size_px, float scale);
  void handle(const Input& input);
  void update(double now_seconds);
  void hover(std::optional<Candidate> first_best, double now_seconds);

  /// The parts of update() that copy the records which jobs wait for, and take the results of those that have
  /// ended.
  void copy_snapshot(double seconds);
  void finish_jobs();

  /// The part of update() that plays a trajectory. Throws why a frame cannot be shown.
  void update_timeline(double now_seconds);

  /// Waits for files that are being saved, cancels all other jobs, and removes the backup.
  void finish();

  bool scene_moves() const { return cloud_ && cloud_->info().motion == Motion::timed && !view.paused; }
  bool is_playing() const { return timeline_ && view.playback.plays; }
  bool points_move() const { return scene_moves() || is_playing(); }
  /// Whether the frame on show is about to be replaced, or its trails to grow.
  bool is_between_frames() const { return is_playing() || (timeline_ && timeline_->is_seeking()); }
  /// Whether the next frame would differ even with no input.
  bool is_animating() const {
    return snapshot_ || scene_moves() || is_between_frames() || (timeline_ && !timeline_->count().is_final) ||
           highlights.is_fading() || highlights.is_waiting() || stats.is_refining() ||
           (cloud_ && cloud_->record_cache() != nullptr && cloud_->record_cache()->is_reading());
  }
  bool shows_axes() const { return cloud_ && view.show_axes.value_or(!cloud_->info().is_generated()); }

  /// Whether the points have the colours of their heights, which the legend then explains.
  bool shows_heights() const {
    return view.camera() != nullptr && cloud_ && !rows_.coloring && !cloud_->info().has_colors() &&
           !cloud_->info().is_generated();
  }

  /// The colour of each index that the points have.
  const Palette& color_map() const;

  bool has_unsaved_annotations() const;

  bool shows_trails() const { return timeline_ && view.playback.trail_frames > 0 && rows_.pin_count() > 0; }
  bool shows_tooltip() const { return view.show_tooltip.value_or(!points_move()); }
  /// A caller of the library expects its own points to stay.
  bool may_open() const { return !cloud_ || !cloud_->info().is_borrowed(); }

  /// In 3D, the point under `px`, which the view zooms toward or pivots on.
  std::optional<Point> target_at(std::optional<glm::dvec2> px) const;
  std::optional<Point> target_of(const Input& input) const;

  /// The points nearest a pinned row, without it.
  const std::vector<Neighbour>& neighbours_of(Row row);

  /// Does `work`. Each time that runs out of memory, something optional is given up, the user is told, and it
  /// is tried again: the tiles, then interop, then the GPU. Throws OutOfMemory if nothing is left to give up.
  void with_memory(const std::function<void()>& work);
  /// How often that has dropped an index, which changes the points of each LodSlice.
  unsigned index_drops() const { return index_drops_; }

  /// Gives up the same until the GPU has room for a window's buffers. A driver that fails to resize those
  /// does not say so, and shows no more frames.
  void make_room_for_window(glm::ivec2 size_px);
  bool allows_interop() const { return allows_interop_; }

  /// About the largest count of a scene that the engine has room for.
  Row most_points() const { return most_points_; }

 private:
  void handle_pointer(const Input& input);
  void follow_up_axis();
  /// Says what it has given up, or nothing if it cannot.
  std::string free_memory();

  std::unique_ptr<Timeline> timeline_for(const Cloud& cloud, const RowState& rows) const;
  /// Whether something needs the present rows to stay for now.
  bool holds_frame();
  /// Keeps the view, and carries over all that is keyed by row. If it throws, nothing changes.
  void show_frame(const SharedFrame& frame);
  void tell_once(const std::string& note);

  CameraSpec camera_spec_;
  std::optional<Cloud> cloud_;
  RowState rows_;
  std::unique_ptr<Timeline> timeline_;
  RowState rows_on_arrival_;
  std::vector<std::string> label_names_;  ///< With those that the frame on show lacks.
  bool has_new_rows_ = false;
  bool has_new_points_ = false;
  double share_outside_ = 0;          ///< Of the points, when follow_points() last fitted the view.
  Row measured_rows_ = 0;             ///< Their count when they were last measured.
  std::set<std::string> told_;        ///< Notes on the trajectory.
  std::optional<Snapshot> snapshot_;  ///< While it is being copied.
  bool allows_interop_ = true;
  unsigned index_drops_ = 0;
  int cloud_number_ = 0;
  Row most_points_ = 0;
  std::optional<UpAxis> styled_up_;  ///< The up axis at the last restyle. Height colours depend on it.
  std::optional<std::pair<std::vector<Row>, std::vector<AbsentPin>>> pins_before_click_;
  std::optional<double> last_update_seconds_;
};

}  // namespace nearglow
