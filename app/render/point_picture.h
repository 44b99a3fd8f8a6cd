#pragma once

#include "app/render/frame_budget.h"
#include "app/render/gl/engine_buffer.h"
#include "app/render/gl/point_layer.h"
#include "app/workspace/workspace.h"

namespace nearglow {

struct RenderOptions {
  bool allow_interop = true;
  /// Whether more frames will follow. If so, still points get an index, and may be drawn a slice at a time.
  bool interactive = false;
};

/// The cached picture of one cloud, in one form. It is drawn again only when the view or the points change.
class PointPicture {
 public:
  /// Throws OutOfMemory if there is no room to draw the points.
  PointPicture(const Workspace& workspace, const RenderOptions& options);

  bool is_for(const Workspace& workspace) const;

  /// The engine's part of a frame, which it records in the workspace's stats. If the points move, the same
  /// pass picks with metric_at, and its result is returned.
  std::optional<Candidate> update(Workspace& workspace);

  /// OpenGL's part. It comes after all of the engine's work, which on one GPU would queue behind it.
  void pass_to(PointLayer& layer);

 private:
  /// All that the picture depends on.
  struct Inputs {
    Viewpoint viewpoint;
    PointStyle style;
    std::optional<std::uint8_t> highlighted;
    std::uint64_t revision;
    unsigned index_drops;
    std::size_t frame;
    bool operator==(const Inputs&) const = default;
  };

  double index_further(const Workspace& workspace);
  std::optional<Candidate> draw(Workspace& workspace);
  void make_room(const Workspace& workspace, const Drawing& drawing);

  RenderOptions options_;
  int cloud_number_;
  Row rows_;  ///< At the last update.
  Form form_;
  bool refines_;  ///< Whether still points get an index and are drawn in slices.
  FrameBudget budget_;
  std::optional<EngineBuffer> buffer_;
  std::optional<Inputs> inputs_;
  bool is_new_ = false;  ///< Whether the buffer has changed since pass_to().
};

}  // namespace nearglow
