#pragma once

#include <deque>
#include <functional>
#include <string>

#include "app/render/renderer.h"
#include "app/workspace/engines.h"
#include "app/workspace/loading.h"
#include "app/workspace/row_actions.h"
#include "app/workspace/view_spec.h"

namespace nearglow {

/// What the panel shows and acts on: the viewer, the engines that it could use, and the questions put to it.
class Workspace {
 public:
  Workspace(Engines& engines, Cloud cloud, double scene_seconds, const DrawOptions& options,
            RowState inquiry = {});

  Engines& engines;
  Viewer viewer;
  Messages messages;
  Questions questions{viewer, messages};
  LoadOptions load_options;  ///< What the file on show was read with.

  /// Takes an input that is meant for the points.
  void apply(const Input& input);

  struct FrameTime {
    float work_seconds;      ///< From input until the frame was ready to show.
    float interval_seconds;  ///< Since the frame before, or 0 if the window slept in between.
    float search_seconds;
  };
  const std::deque<FrameTime>& frame_times() const { return frame_times_; }
  void record_frame(double work_seconds, double interval_seconds);

  /// If these cannot be done, the points stay as they are and the news says why.
  void set_count(Row count);
  void set_scene(const SceneChoice& choice);
  void set_weights(const FlameRecipe::Weights& weights);
  void set_backend(Backend backend);
  void set_form(std::optional<Form> form);

  /// About the largest count of the current scene that the engine has room for.
  Row most_points() const { return most_points_; }

  /// Starts reading a file, in place of any that is being read. The points stay until it is in.
  void open(std::unique_ptr<Loading> loading, Asked asked = {});
  void open(const std::string& path) { open(std::make_unique<Loading>(path, LoadOptions{})); }
  void cancel_loading();

  /// Null unless a file is being read.
  const Loading* loading() const { return loading_.get(); }

  /// Shows the file if it has been read. If the window has had no points yet, a failure is thrown.
  void collect_loading();

  /// False while the window waits for its first file.
  bool has_points() const { return viewer.cloud().rows() > 0; }

 private:
  void attempt(const std::function<void()>& change);
  void measure_room();
  void obey(Command command);
  void cancel();
  void click(glm::dvec2 px);

  Row most_points_ = 0;
  std::unique_ptr<Loading> loading_;
  Asked asked_;  ///< Of the file that is being read.
  std::optional<std::vector<Row>> pins_before_click_;
  std::deque<FrameTime> frame_times_;
};

}  // namespace nearglow
