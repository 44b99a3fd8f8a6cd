// What a workspace gives up, and in what order, to keep working when memory runs out.

#include <utility>

#include "app/workspace/workspace.h"

namespace nearglow {

void Workspace::with_memory(const std::function<void()>& work) {
  while (true) {
    try {
      return work();
    } catch (const OutOfMemory& error) {
      const std::string given_up = cloud_ ? free_memory() : "";
      if (given_up.empty()) throw;
      messages.warn(std::string(error.what()) + ", so " + given_up);
    }
  }
}

void Workspace::make_room_for_window(glm::ivec2 size_px) {
  const double bytes = 32.0 * size_px.x * size_px.y;
  with_memory([&] {
    if (!cloud_ || cloud_->engine().backend() == Backend::cpu) return;
    if (const std::uint64_t free = cloud_->engine().free_bytes(); static_cast<double>(free) < bytes)
      throw_out_of_memory("a window of this size", bytes, "GPU memory", free);
  });
}

std::string Workspace::free_memory() {
  if (cloud_->points().drop_index()) {
    ++index_drops_;
    return cloud_->info().packed ? "fewer points stay on the GPU, which is slower"
                                 : "the points are no longer sorted into tiles or bins, which is slower";
  }
  if (cloud_->engine().backend() == Backend::cpu) return "";
  if (std::exchange(allows_interop_, false) && stats.uses_interop)
    return "pictures now go through host memory, which is slower";
  // A window that stays open matters more than the engine that was asked for.
  if (!cloud_->can_change_engine() || (!engines.may_fall_back() && !ui.is_interactive)) return "";
  set_cloud({engines.get(Backend::cpu), cloud_->source(), view.scene_seconds}, rows_, true);
  allows_interop_ = true;
  return "the CPU is used";
}

}  // namespace nearglow
