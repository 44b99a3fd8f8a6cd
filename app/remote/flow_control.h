#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>

namespace nearglow {

/// Says when a frame may be sent over a link, and how large it should be, from the acknowledgements of those
/// before it. Times are in seconds on any one clock.
class FlowControl {
 public:
  static constexpr std::size_t most_in_flight = 2;

  void record_sent(std::uint64_t number, std::size_t bytes, double now);
  /// `held_seconds` were spent in the view, and not on the link. Unknown numbers are ignored.
  void record_drawn(std::uint64_t number, double held_seconds, double now);

  bool is_idle() const { return in_flight_.empty(); }

  /// When the next frame may go. It is infinite while that takes an acknowledgement.
  double next_turn() const;

  /// When the acknowledgements that are awaited count as overdue, or infinity.
  double overdue_at() const;
  void stop_awaiting() { in_flight_.clear(); }

  /// What the link carries in the time that one frame may take of it.
  std::size_t frame_bytes() const { return static_cast<std::size_t>(frame_bytes_); }

 private:
  struct Sent {
    std::uint64_t number;
    double bytes;
    double at;
  };

  std::deque<Sent> in_flight_;
  double round_trip_seconds_ = HUGE_VAL;  ///< Of a message with no size.
  double cycle_seconds_ = 0;              ///< From sending a frame to its acknowledgement, smoothed.
  double last_arrival_ = 0;
  double frame_bytes_ = 100'000;
};

}  // namespace nearglow
