#include "app/remote/flow_control.h"

#include <algorithm>
#include <utility>

namespace nearglow {

void FlowControl::record_sent(std::uint64_t number, std::size_t bytes, double now) {
  in_flight_.push_back({number, static_cast<double>(bytes), now});
}

void FlowControl::record_drawn(std::uint64_t number, double held_seconds, double now) {
  const auto found = std::ranges::find(in_flight_, number, &Sent::number);
  if (found == in_flight_.end()) return;
  const Sent sent = *found;
  in_flight_.erase(in_flight_.begin(), found + 1);
  cycle_seconds_ = std::lerp(cycle_seconds_, std::min(now - sent.at, 0.5), 0.25);

  const double arrival = std::max(now - held_seconds, sent.at);
  const double arrival_before = std::exchange(last_arrival_, arrival);
  round_trip_seconds_ = std::min(round_trip_seconds_, arrival - sent.at);
  constexpr double least_bytes = 12'000;
  // A small frame measures the delay, which may have risen, and says nothing of the bandwidth.
  if (sent.bytes < least_bytes / 3) {
    if (arrival_before <= sent.at)
      round_trip_seconds_ = std::lerp(round_trip_seconds_, arrival - sent.at, 0.1);
    return;
  }

  // The link began on this frame when it was sent, or when it had done with the one before.
  const double busy_seconds = arrival - std::max(sent.at + round_trip_seconds_, arrival_before);
  constexpr double frame_seconds = 0.015;
  const double measured = sent.bytes * frame_seconds / std::max(busy_seconds, 0.001);
  if (measured < frame_bytes_ && sent.bytes < frame_bytes_ / 4) return;
  // Smoothing the logarithm keeps one lucky or late frame from counting for much.
  frame_bytes_ *= std::sqrt(std::clamp(measured / frame_bytes_, 0.1, 4.0));
  frame_bytes_ = std::clamp(frame_bytes_, least_bytes, 8e6);
}

double FlowControl::next_turn() const {
  if (in_flight_.size() >= most_in_flight) return HUGE_VAL;
  // Two frames in quick succession would leave a whole round trip with none.
  return in_flight_.empty() ? 0 : in_flight_.back().at + 0.4 * cycle_seconds_;
}

double FlowControl::overdue_at() const {
  return in_flight_.empty() ? HUGE_VAL : in_flight_.front().at + 0.1 + 1.5 * cycle_seconds_;
}

}  // namespace nearglow
