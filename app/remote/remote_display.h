#pragma once

#include <bitset>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "app/remote/downloads.h"
#include "app/remote/flow_control.h"
#include "app/remote/frame_encoder.h"
#include "app/render/gl/objects.h"
#include "app/render/gl/offscreen.h"
#include "app/ui/display.h"
#include "core/stopwatch.h"

namespace nearglow {

/// A display that draws offscreen for a view in a browser. It knows no transport: a Server or a notebook
/// carries its messages. With no view it is hidden, and it is busy while the link has no room for a frame.
class RemoteDisplay final : public Display {
 public:
  /// Takes a packet for the view. It must neither wait nor call the display.
  using Send = std::function<void(std::string)>;

  // Any thread may call these three.

  /// A new view takes the place of any other. It is drawn for once it has sent its size.
  void connect(Send send);
  void disconnect();
  /// Throws an Error if it is no valid message.
  void receive(std::string_view text);

  /// Has the next frame sent soon even if the view does not answer, as a notebook's cannot while a cell runs.
  void insist_on_frame();

  /// How long wait_for_input may go uncalled if no message comes. It may be infinite.
  double seconds_to_next_timer() const;

  std::vector<Input> wait_for_input(double seconds) override;
  State state() const override { return state_; }
  unsigned framebuffer() const override { return target_ ? target_->framebuffer() : 0; }
  void present() override;
  void make_current() const override { context_.make_current(); }
  void release_context() const override { context_.release(); }
  void set_title(const std::string& title) override;
  void set_text_cursor(bool on) override;
  std::string clipboard() const override;
  void set_clipboard(const std::string& text) override;
  void offer_file(const std::string& path) override;

 private:
  // The mutex is held for all of these but the first.
  void send_frame(const std::vector<Patch>& patches, const char* format, unsigned for_view);
  void send(std::string packet) const;
  void take(const Input& input);
  void drop_view();
  double next_timer() const;
  double rest_time() const;
  void take_size();

  // Only the thread that draws uses these.
  OffscreenContext context_;
  std::optional<GlTarget> target_;
  State state_{.size_px = ViewResized().size_px, .refresh_seconds = 1.0 / 60, .is_hidden = true};
  FrameEncoder encoder_;
  unsigned encoded_for_view_ = 0;
  double last_change_seconds_ = 0;
  bool last_frame_changed_ = false;
  std::uint64_t messages_taken_ = 0;

  Stopwatch clock_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Send send_;
  unsigned view_number_ = 0;  ///< Changes whenever the view may have lost its picture.
  std::optional<ViewResized> size_;
  std::vector<Input> inputs_;
  Input pointer_ = CursorLeft{};
  std::bitset<3> buttons_down_;
  std::uint64_t messages_heard_ = 0;  ///< Those with input, from this view.
  FlowControl flow_;
  std::uint64_t frames_sent_ = 0;
  bool insists_ = false;
  Downloads downloads_;
  std::string title_ = "nearglow";
  bool shows_text_cursor_ = false;
  std::string clipboard_;
};

}  // namespace nearglow
