#include "api/viewer_handle.h"

#include <list>

namespace nearglow {

std::unique_lock<std::mutex> take_turn() {
  // The turnstile keeps a loop of updates from starving a waiting thread.
  static std::mutex turnstile;
  static std::mutex in_use;
  const std::scoped_lock waiting(turnstile);
  return std::unique_lock(in_use);
}

nearglow_viewer* new_viewer(const std::optional<GpuContext>& gpu,
                            const std::function<void(nearglow_viewer&)>& open) {
  auto viewer = std::make_unique<nearglow_viewer>();
  if (gpu) viewer->context.emplace(*gpu);
  const BorrowedContext::Scope scope(viewer->context);
  try {
    open(*viewer);
  } catch (...) {
    viewer->open.reset();
    throw;
  }
  static auto& all_viewers = *new std::list<std::unique_ptr<nearglow_viewer>>;
  return all_viewers.emplace_back(std::move(viewer)).get();
}

void use_viewer(nearglow_viewer* viewer, Use use, const std::function<void()>& call) {
  require(viewer != nullptr, "viewer must not be NULL");
  const std::unique_lock turn = take_turn();
  if (!viewer->open) return;
  if (use == Use::reading) return call();
  require(viewer->open->surface() != Surface::window || viewer->owner == std::this_thread::get_id(),
          "a viewer must be used by the thread that opened it");
  require(!viewer->context || viewer->context->is_alive(), "the points' CUDA context has been destroyed");
  const BorrowedContext::Scope scope(viewer->context);
  call();
}

}  // namespace nearglow
