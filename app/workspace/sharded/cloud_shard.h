#pragma once

#include "app/workspace/cloud.h"
#include "app/workspace/sharded/picture_merger.h"

namespace nearglow {

/// One rank's share of a ShardedPoints.
struct CloudShard {
  Cloud cloud;
  /// It passes from one cloud to the next, so that each frame of a trajectory need not get its buffers anew.
  std::shared_ptr<PictureMerger> merger;
  unsigned drawn_to = 0;  ///< The end of the LOD slices that its sums have.
};

}  // namespace nearglow
