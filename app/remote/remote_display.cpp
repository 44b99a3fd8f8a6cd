#include "app/remote/remote_display.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "core/error.h"

namespace nearglow {

void RemoteDisplay::connect(Send send_to_view) {
  const std::scoped_lock lock(mutex_);
  drop_view();
  send_ = std::move(send_to_view);
  // An empty frame measures the link's delay.
  flow_.record_sent(++frames_sent_, 0, clock_.seconds());
  send(packet_of({{"type", "hello"}, {"number", frames_sent_}}));
  send(packet_of({{"type", "title"}, {"text", title_}}));
  for (std::string& offer : downloads_.recent_offers()) {
    send(std::move(offer));
  }
}

void RemoteDisplay::disconnect() {
  const std::scoped_lock lock(mutex_);
  drop_view();
}

void RemoteDisplay::drop_view() {
  for (const Button button : {Button::left, Button::right, Button::middle}) {
    if (buttons_down_[static_cast<int>(button)]) take(Released{button, /*is_cancelled=*/true});
  }
  take(CursorLeft{});
  send_ = nullptr;
  ++view_number_;
  size_.reset();
  messages_heard_ = 0;
  flow_ = {};
  shows_text_cursor_ = false;
  changed_.notify_all();
}

void RemoteDisplay::take(const Input& input) {
  if (std::holds_alternative<CursorMoved>(input) || std::holds_alternative<CursorLeft>(input))
    pointer_ = input;
  if (const auto* pressed = std::get_if<Pressed>(&input))
    buttons_down_.set(static_cast<int>(pressed->button));
  if (const auto* released = std::get_if<Released>(&input))
    buttons_down_.reset(static_cast<int>(released->button));
  if (inputs_.size() < most_waiting_inputs) inputs_.push_back(input);
}

void RemoteDisplay::receive(std::string_view text) {
  const ViewMessage message = parse_view_message(text);
  const std::scoped_lock lock(mutex_);
  if (const auto* inputs = std::get_if<std::vector<Input>>(&message)) {
    std::ranges::for_each(*inputs, std::bind_front(&RemoteDisplay::take, this));
    ++messages_heard_;
  } else if (const auto* resized = std::get_if<ViewResized>(&message)) {
    size_ = *resized;
    take(pointer_);
  } else if (const auto* pasted = std::get_if<Pasted>(&message)) {
    clipboard_ = pasted->text;
    take(KeyPressed{.name = "v", .with_control = true});
  } else if (const auto* drawn = std::get_if<FrameDrawn>(&message)) {
    flow_.record_drawn(drawn->number, drawn->held_seconds, clock_.seconds());
  } else if (const auto* wanted = std::get_if<ChunkWanted>(&message)) {
    send(downloads_.chunk(*wanted));
  } else {
    send(packet_of({{"type", "pong"}}));
  }
  changed_.notify_all();
}

void RemoteDisplay::insist_on_frame() {
  const std::scoped_lock lock(mutex_);
  insists_ = true;
  take(pointer_);
}

double RemoteDisplay::rest_time() const {
  constexpr double rest_seconds = 0.15;
  const bool may_refine = size_ && !size_->is_hidden && encoded_for_view_ == view_number_ && flow_.is_idle();
  return may_refine && encoder_.has_refinements() ? last_change_seconds_ + rest_seconds : HUGE_VAL;
}

double RemoteDisplay::next_timer() const {
  return std::min(
      {rest_time(), state_.is_busy ? flow_.next_turn() : HUGE_VAL, insists_ ? flow_.overdue_at() : HUGE_VAL});
}

double RemoteDisplay::seconds_to_next_timer() const {
  const std::scoped_lock lock(mutex_);
  return inputs_.empty() ? std::max(next_timer() - clock_.seconds(), 0.0) : 0;
}

std::vector<Input> RemoteDisplay::wait_for_input(double seconds) {
  std::unique_lock lock(mutex_);
  const double deadline = clock_.seconds() + seconds;
  // A caller that cannot wait is about to draw, so its points are at rest only if its last frame was no news.
  const bool may_rest = seconds > 0 || !last_frame_changed_;
  while (true) {
    if (insists_ && clock_.seconds() >= flow_.overdue_at()) {
      flow_.stop_awaiting();
      ++view_number_;
    }
    if (may_rest && inputs_.empty() && clock_.seconds() >= rest_time()) {
      const std::size_t most_bytes = 3 * flow_.frame_bytes();
      lock.unlock();
      send_frame(encoder_.refinements(most_bytes), "image/png", encoded_for_view_);
      lock.lock();
    }
    const double now = clock_.seconds();
    const bool was_busy = std::exchange(state_.is_busy, now < flow_.next_turn());
    if (!inputs_.empty() || (was_busy && !state_.is_busy) || now >= deadline) break;
    const double wake = std::min(deadline, next_timer());
    std::isinf(wake) ? changed_.wait(lock)
                     : void(changed_.wait_for(lock, std::chrono::duration<double>(wake - now)));
  }
  take_size();
  messages_taken_ = messages_heard_;
  return std::exchange(inputs_, {});
}

void RemoteDisplay::take_size() {
  state_.is_hidden = !size_ || size_->is_hidden;
  if (state_.is_hidden) return;
  state_.size_px = size_->size_px;
  state_.scale = size_->scale;
  if (target_ && target_->size_px() == state_.size_px) return;
  try {
    target_.emplace(state_.size_px, GL_RGBA8);
  } catch (const Error& error) {
    state_.is_hidden = size_->is_hidden = true;
    send(packet_of({{"type", "error"}, {"text", error.what()}}));
  }
}

void RemoteDisplay::present() {
  std::unique_lock lock(mutex_);
  if (std::exchange(encoded_for_view_, view_number_) != view_number_) encoder_.start_over();
  const std::size_t most_bytes = flow_.frame_bytes();
  insists_ = false;
  lock.unlock();

  const std::vector<Patch> patches =
      encoder_.changes_to(read_pixels(framebuffer(), state_.size_px), most_bytes);
  last_frame_changed_ = !patches.empty();
  if (!last_frame_changed_) return;
  send_frame(patches, "image/jpeg", encoded_for_view_);
  last_change_seconds_ = clock_.seconds();
}

void RemoteDisplay::send_frame(const std::vector<Patch>& patches, const char* format, unsigned for_view) {
  nlohmann::json places = nlohmann::json::array();
  std::string files;
  for (const Patch& patch : patches) {
    places.push_back({patch.corner_px.x, patch.corner_px.y, patch.size_px.x, patch.size_px.y, patch.shrink,
                      patch.file.size()});
    files += patch.file;
  }
  const std::scoped_lock lock(mutex_);
  if (for_view != view_number_) return;
  flow_.record_sent(++frames_sent_, files.size(), clock_.seconds());
  send(packet_of({{"type", "frame"},
                  {"number", frames_sent_},
                  {"heard", messages_taken_},
                  {"width", encoder_.size_px().x},
                  {"height", encoder_.size_px().y},
                  {"format", format},
                  {"patches", places}},
                 files));
}

void RemoteDisplay::send(std::string packet) const {
  if (send_) send_(std::move(packet));
}

void RemoteDisplay::set_title(const std::string& title) {
  const std::scoped_lock lock(mutex_);
  title_ = title;
  send(packet_of({{"type", "title"}, {"text", title}}));
}

void RemoteDisplay::set_text_cursor(bool on) {
  const std::scoped_lock lock(mutex_);
  if (on != std::exchange(shows_text_cursor_, on)) send(packet_of({{"type", "cursor"}, {"text", on}}));
}

std::string RemoteDisplay::clipboard() const {
  const std::scoped_lock lock(mutex_);
  return clipboard_;
}

void RemoteDisplay::set_clipboard(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  clipboard_ = text;
  send(packet_of({{"type", "clipboard"}, {"text", text}}));
}

void RemoteDisplay::offer_file(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (std::optional<std::string> offer = downloads_.offer(path)) send(std::move(*offer));
}

}  // namespace nearglow
