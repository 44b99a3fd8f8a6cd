#pragma once

#include "app/cli/options.h"
#include "app/remote/remote_display.h"
#include "app/ui/app.h"

namespace nearglow {

enum class Surface { picture, window, notebook, server };

/// A viewer whose loop belongs to another program. ImGui's state is global, so one thread at a time may use
/// any of them. Between calls, its OpenGL context is current on no thread.
class HostedViewer {
 public:
  explicit HostedViewer(Options options);
  HostedViewer(const HostedViewer&) = delete;
  HostedViewer& operator=(const HostedViewer&) = delete;
  ~HostedViewer();

  const Options& options() const { return options_; }
  Workspace& workspace() { return workspace_; }
  Surface surface() const { return surface_; }

  /// Opens the options' files, and waits for them.
  void open_files(Surface for_surface);

  /// Call it once, when there are points. Throws NoDisplay, or a UsageError if another window is open.
  void show_on(Surface surface);

  /// See App::step.
  bool step(double longest_sleep_seconds);
  /// How long a notebook's viewer may go without a step, if no message comes. It may be infinite.
  double seconds_to_next_step();

  /// For a change that the caller has made.
  void redraw();

  /// Waits for the jobs whose result would not suit the caller's next points.
  void finish_row_jobs();

  /// Null except on their surfaces.
  RemoteDisplay* remote_display() const { return dynamic_cast<RemoteDisplay*>(display_.get()); }
  const Server* server() const { return server_.get(); }

  /// The numbers of --bounds in 2D, and of --camera in 3D. Setting none fits the points.
  std::vector<double> camera() const;
  void set_camera(std::span<const double> at);

  /// Throws a UsageError if one is past the last row.
  RowSet row_set(std::span<const Row> rows) const;
  void select(std::span<const Row> rows);

  Image picture();
  Image save_picture(const std::string& path);

  /// What the workspace has logged, unless that goes elsewhere, and the packets for a notebook's view.
  std::vector<std::string> log;
  std::vector<std::string> packets;

 private:
  class SingleWindow;

  Options options_;
  Surface surface_ = Surface::picture;
  Engines engines_;
  Workspace workspace_;
  std::unique_ptr<SingleWindow> single_window_;
  std::unique_ptr<Display> display_;
  std::unique_ptr<Server> server_;
  std::optional<App> app_;
  bool is_open_ = true;
};

}  // namespace nearglow
