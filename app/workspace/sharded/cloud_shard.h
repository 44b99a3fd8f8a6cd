#pragma once

#include "app/workspace/cloud.h"
#include "app/workspace/sharded/picture_merger.h"

namespace nearglow {

/// One rank's share of a ShardedPoints.
struct CloudShard {
  Cloud cloud;
  PictureMerger merger;
  unsigned drawn_to = 0;  ///< The end of the LOD slices that its sums have.
};

}  // namespace nearglow
