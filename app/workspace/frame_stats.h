#pragma once

#include <deque>
#include <string>

#include "core/pass.h"

namespace nearglow {

/// How the last frames were made, for the panel and the benchmarks.
struct FrameStats {
  Form form = Form::sprites;
  bool uses_interop = false;
  std::string why_no_interop;           ///< Empty on an engine that has no use for it.
  float drawn_share = 1;                ///< Of the points, in the picture so far.
  std::optional<double> indexed_share;  ///< Empty if no index is called for.

  double pass_seconds = 0;    ///< Of the last pass that drew.
  double search_seconds = 0;  ///< Of the last search.
  bool search_moved = false;  ///< Whether that pass also moved and drew the points.
  double engine_seconds = 0;  ///< Of all that the engine did for the last frame.

  struct Frame {
    float work_seconds;      ///< From input until the frame was ready to show.
    float interval_seconds;  ///< Since the frame before, or 0 if the window slept in between.
    float search_seconds;
  };
  std::deque<Frame> frames;

  /// Whether the picture needs another frame, even if nothing changes.
  bool is_refining() const { return drawn_share < 1 || indexed_share.value_or(1) < 1; }

  void add_frame(double work_seconds, double interval_seconds) {
    frames.push_back({to_float(work_seconds), to_float(interval_seconds), to_float(search_seconds)});
    if (frames.size() > 120) frames.pop_front();
  }
};

}  // namespace nearglow
