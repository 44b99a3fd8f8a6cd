#pragma once

#include "app/workspace/workspace.h"
#include "dataset/preview.h"

namespace nearglow {

/// Shows the points of a load that is under way, in a workspace of their own. So the points from before stay
/// as they are, and are back if the load fails.
class LoadPreview {
 public:
  LoadPreview(Engines& engines, std::string path, const ViewSpec& spec, std::shared_ptr<Preview> preview);

  /// Takes in the sample's new points, a few times a second. `window` has the size and the pointer.
  void update(const Workspace& window, double now_seconds);

  /// Null until there are points.
  Workspace* workspace() { return workspace_.has_cloud() ? &workspace_ : nullptr; }

  /// Whether update() has a new sample to show.
  bool has_first_points() const { return preview_->sample() != sample_; }

  void mark_as_seen() { preview_->mark_as_seen(); }

  const std::string& path() const { return path_; }
  /// Of the whole source, if they are known.
  std::optional<Row> rows() const { return sample_ ? sample_->layout().rows : std::nullopt; }

  /// Takes input that moves the view or the pointer, and returns whether it did.
  bool handle(const Input& input);

 private:
  std::string path_;
  ViewSpec spec_;
  std::shared_ptr<Preview> preview_;
  std::shared_ptr<const PointSample> sample_;
  Workspace workspace_;
  Bounds framed_;
  double next_update_seconds_ = 0;
};

}  // namespace nearglow
