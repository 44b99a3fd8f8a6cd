// What the viewer's functions share, in the C interface and for the Python package.
#pragma once

#include <thread>

#include "api/caller_points.h"

struct nearglow_viewer {  // NOLINT(readability-identifier-naming): the C interface names it.
  std::thread::id owner = std::this_thread::get_id();
  std::optional<nearglow::BorrowedContext> context;
  /// Null once it is closed. The rest is never freed, since another thread may be about to use it.
  std::unique_ptr<nearglow::HostedViewer> open;
  std::optional<nearglow::CallerPoints> points;
  nearglow::CountedRows last_selected;

  /// What nearglow_viewer_live_color has said, which the next update takes.
  std::optional<std::pair<std::optional<nearglow::CallerPoints::LiveValues>, nearglow::ColorRequest>>
      next_color;
};

namespace nearglow {

/// One thread at a time uses any viewer. This is a ticket lock, since a mutex would let loops of updates
/// starve a waiting thread.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();
};

/// `open` fills a new handle in, within the CUDA context of `gpu`. The turn must be held.
nearglow_viewer* new_viewer(const std::optional<GpuContext>& gpu,
                            const std::function<void(nearglow_viewer&)>& open);

/// Who may make a call. Any thread may read a viewer's state, but only its owner may change a window.
enum class Use { reading, changing };

/// Calls `call` in its turn, unless the viewer has been closed.
void use_viewer(nearglow_viewer* viewer, Use use, const std::function<void()>& call);

}  // namespace nearglow
