#include "app/workspace/time/frame_queue.h"

#include <utility>

namespace nearglow {

FrameQueue::FrameQueue(const SharedFrame& shown, std::uint64_t budget_bytes, int workers)
    : loader_(*shown->source), budget_bytes_(budget_bytes), shown_(shown) {
  store(slots_[shown->info().number], shown);
  try {
    while (std::ssize(workers_) < workers) {
      workers_.emplace_back([this] { work(); });
    }
  } catch (const std::system_error&) {
    if (workers_.empty()) throw;
  }
}

FrameQueue::~FrameQueue() {
  stop();
  std::ranges::for_each(workers_, &std::thread::join);
}

void FrameQueue::stop() {
  const std::scoped_lock lock(mutex_);
  stops_ = true;
  for (const auto& [number, slot] : slots_) {
    if (slot.reading) slot.reading->cancel();
  }
  changed_.notify_all();
}

std::size_t FrameQueue::room() const {
  const std::scoped_lock lock(mutex_);
  return std::max<std::uint64_t>(budget_bytes_ / frame_bytes_, 2) - 1;
}

void FrameQueue::want(std::vector<std::size_t> numbers, const SharedFrame& shown) {
  const std::scoped_lock lock(mutex_);
  if (numbers == wanted_ && shown == shown_) return;
  if (Slot& slot = slots_[shown->info().number]; slot.frame != shown) store(slot, shown);
  const bool has_new_recipe = shown->recipe != std::exchange(shown_, shown)->recipe;
  const std::vector<std::size_t> before = std::exchange(wanted_, std::move(numbers));
  for (const std::size_t number : before) {
    const auto slot = slots_.find(number);
    if (slot == slots_.end()) continue;
    if (!is_wanted(number) || has_new_recipe) slot->second.failure = nullptr;
    if (!is_wanted(number) && slot->second.reading) slot->second.reading->cancel();
  }
  changed_.notify_all();
}

SharedFrame FrameQueue::take(std::size_t number) {
  const std::scoped_lock lock(mutex_);
  const auto found = slots_.find(number);
  if (found == slots_.end()) return nullptr;
  Slot& slot = found->second;
  if (slot.failure) {
    std::erase(wanted_, number);
    std::rethrow_exception(std::exchange(slot.failure, nullptr));
  }
  slot.last_use = ++uses_;
  return is_ready(slot) ? slot.frame : nullptr;
}

SharedFrame FrameQueue::peek(std::size_t number) const {
  const std::scoped_lock lock(mutex_);
  const auto found = slots_.find(number);
  return found != slots_.end() ? found->second.frame : nullptr;
}

void FrameQueue::wait(double seconds) {
  std::unique_lock lock(mutex_);
  const auto is_done = [&](std::size_t number) {
    const auto found = slots_.find(number);
    return found != slots_.end() && (is_ready(found->second) || found->second.failure);
  };
  changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                    [&] { return wanted_.empty() || is_done(wanted_.front()); });
}

std::optional<std::size_t> FrameQueue::next_to_read() const {
  for (const std::size_t number : wanted_) {
    const auto found = slots_.find(number);
    if (found == slots_.end()) return number;
    if (const Slot& slot = found->second; !slot.reading && !slot.failure && !is_ready(slot)) return number;
  }
  return std::nullopt;
}

void FrameQueue::store(Slot& slot, SharedFrame frame) {
  frame_bytes_ = frame->bytes();
  held_bytes_ += frame_bytes_ - std::exchange(slot.bytes, frame_bytes_);
  slot.frame = std::move(frame);
  slot.last_use = ++uses_;
}

std::vector<SharedFrame> FrameQueue::evict() {
  std::uint64_t coming_bytes = 0;
  std::vector<std::pair<std::uint64_t, std::size_t>> by_use;
  for (const auto& [number, slot] : slots_) {
    if (slot.reading && !slot.frame) coming_bytes += frame_bytes_;
  }
  if (held_bytes_ + coming_bytes <= budget_bytes_) return {};
  for (const auto& [number, slot] : slots_) {
    if (!slot.reading && slot.frame != shown_ && !is_wanted(number))
      by_use.emplace_back(slot.last_use, number);
  }
  std::ranges::sort(by_use);
  std::vector<SharedFrame> evicted;
  for (const auto& [use, number] : by_use) {
    if (held_bytes_ + coming_bytes <= budget_bytes_) break;
    const Slot slot = std::move(slots_.extract(number).mapped());
    held_bytes_ -= slot.bytes;
    evicted.push_back(slot.frame);
  }
  return evicted;
}

void FrameQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    std::optional<std::size_t> number;
    changed_.wait(lock, [&] { return stops_ || (number = next_to_read()); });
    if (!number) return;
    Slot& slot = slots_[*number];
    const auto progress = slot.reading = std::make_shared<Progress>();
    const std::shared_ptr<const FrameRecipe> recipe = shown_->recipe;
    std::shared_ptr<const FileSource> source = slot.frame ? slot.frame->source : nullptr;
    std::vector<SharedFrame> evicted = evict();

    lock.unlock();
    evicted.clear();
    SharedFrame frame;
    std::exception_ptr failure;
    try {
      in_background([&] {
        if (!source) source = loader_.load(*number, ProgressRange(*progress));
        frame = recipe->apply(source, ProgressRange(*progress));
      });
    } catch (const Cancelled&) {
      failure = nullptr;
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();

    slot.reading = nullptr;
    if (frame && slot.frame != shown_) store(slot, std::move(frame));
    if (recipe == shown_->recipe && is_wanted(*number)) slot.failure = failure;
    changed_.notify_all();
  }
}

}  // namespace nearglow
