#include "api/viewer_handle.h"

#include <atomic>
#include <list>

namespace nearglow {

namespace {

std::atomic<unsigned> next_ticket = 0;
std::atomic<unsigned> served_ticket = 0;

}  // namespace

Turn::Turn() {
  const unsigned ticket = next_ticket++;
  for (unsigned served = served_ticket; served != ticket; served = served_ticket) {
    served_ticket.wait(served);
  }
}

Turn::~Turn() {
  ++served_ticket;
  served_ticket.notify_all();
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
  const Turn turn;
  if (!viewer->open) return;
  if (use == Use::reading) return call();
  require(viewer->open->surface() != Surface::window || viewer->owner == std::this_thread::get_id(),
          "a viewer must be used by the thread that opened it");
  require(!viewer->context || viewer->context->is_alive(), "the points' CUDA context has been destroyed");
  const BorrowedContext::Scope scope(viewer->context);
  call();
}

}  // namespace nearglow
