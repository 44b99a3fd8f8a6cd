#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "app/remote/access.h"
#include "app/remote/flow_control.h"
#include "app/remote/frame_encoder.h"
#include "app/remote/protocol.h"
#include "core/error.h"

namespace nearglow {
namespace {

TEST(ViewMessages, APlaceIsTheCentreOfItsPixel) {
  const auto inputs = std::get<std::vector<Input>>(
      parse_view_message(R"({"type":"press","button":1,"x":10.9,"y":-0.2,"shift":true})"));
  const auto pressed = std::get<Pressed>(inputs.at(0));
  EXPECT_EQ(pressed.px, glm::dvec2(10.5, -0.5));
  EXPECT_EQ(pressed.button, Button::right);
  EXPECT_TRUE(pressed.with_shift);
  EXPECT_FALSE(pressed.with_control);
}

TEST(ViewMessages, TextBecomesItsCharactersLessControlCodes) {
  const auto inputs =
      std::get<std::vector<Input>>(parse_view_message(R"({"type":"text","text":"€\n\ud83d\ude00","us":""})"));
  ASSERT_EQ(inputs.size(), 2U);
  EXPECT_EQ(std::get<Typed>(inputs[0]).character, U'€');
  EXPECT_EQ(std::get<Typed>(inputs[1]).character, U'\U0001F600');
}

TEST(ViewMessages, AnythingOutOfBoundsIsRefused) {
  for (const std::string& text : std::vector<std::string>{
           "", "[]", R"({"type":"drop"})", R"({"type":"move","x":1})", R"({"type":"move","x":1e999,"y":0})",
           R"({"type":"move","x":"1","y":0})", R"({"type":"release","button":3})",
           R"({"type":"size","width":8193,"height":1,"scale":1})",
           R"({"type":"size","width":8192,"height":8192,"scale":1})",
           R"({"type":"size","width":0,"height":1,"scale":1})",
           R"({"type":"size","width":9,"height":9,"scale":0})", R"({"type":"fetch","file":-1,"offset":0})",
           std::string(60'000, '['),
           R"({"type":"paste","text":")" + std::string(most_message_bytes, 'a') + "\"}"}) {
    EXPECT_THROW(parse_view_message(text), Error) << text.substr(0, 80);
  }
}

TEST(RemoteAccess, NeedsTheTokenOurHostAndOurOrigin) {
  Access access{"abc"};
  const auto admits = [&](const Access::Request& request) { return access.why_forbidden(request).empty(); };
  EXPECT_TRUE(admits({"/?token=abc", "127.0.0.1:9"}));
  EXPECT_TRUE(admits({"/?a=1&token=abc", "LocalHost:9", "http://localhost:9"}));
  EXPECT_TRUE(admits({"/?token=abc", "[::1]"}));
  for (const char* target : {"/", "/?token=", "/?token=ab", "/?token=abcd", "/?xtoken=abc", "/token=abc"}) {
    EXPECT_FALSE(admits({target, "localhost"})) << target;
  }
  for (const char* host :
       {"", "other.test", "localhost.other.test", "localhost:9; script-src *", "10.0.0.1"}) {
    EXPECT_FALSE(admits({"/?token=abc", host})) << host;
  }
  for (const char* origin : {"", "null", "http://localhost:8", "http://other.test"}) {
    EXPECT_FALSE(admits({"/?token=abc", "localhost:9", origin})) << origin;
  }
  access.allows_any_address = true;
  EXPECT_TRUE(admits({"/?token=abc", "10.0.0.1:9"}));
  EXPECT_FALSE(admits({"/?token=abc", "other.test"}));
  EXPECT_NE(random_token(), random_token());
}

/// Sends frames of the size that it asks for over a simulated link, and returns the last one's time on the
/// way.
double simulate(FlowControl& flow, double delay_seconds, double bytes_per_second) {
  flow.record_sent(0, 0, 0);
  flow.record_drawn(0, 0, 2 * delay_seconds);
  std::deque<std::pair<std::uint64_t, double>> answers;
  double now = 1;
  double link_free = 0;
  double on_the_way = 0;
  for (std::uint64_t frame = 1; frame < 200;) {
    if (now += 0.001; !answers.empty() && answers.front().second <= now) {
      flow.record_drawn(answers.front().first, 0, now);
      answers.pop_front();
    }
    if (now < flow.next_turn()) continue;
    link_free = std::max(link_free, now) + static_cast<double>(flow.frame_bytes()) / bytes_per_second;
    on_the_way = link_free + delay_seconds - now;
    flow.record_sent(frame, flow.frame_bytes(), now);
    answers.emplace_back(frame++, link_free + 2 * delay_seconds);
    EXPECT_LE(answers.size(), 2U);
  }
  return on_the_way;
}

TEST(FlowControl, FramesTakeAFixedShareOfAnyLinksTime) {
  for (const double bytes_per_second : {1e6, 2.5e6, 1e8}) {
    for (const double delay : {0.0, 0.05}) {
      FlowControl flow;
      EXPECT_LT(simulate(flow, delay, bytes_per_second), delay + 0.045);
      EXPECT_NEAR(static_cast<double>(flow.frame_bytes()) / bytes_per_second, 0.015, 0.004);
    }
  }
}

Image noise(glm::ivec2 size) {
  Image image{size, std::vector<Image::Pixel>(static_cast<std::size_t>(size.x) * size.y)};
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  std::ranges::generate(image.pixels, [&] { return Image::Pixel(random(), random(), random(), 255); });
  return image;
}

TEST(FrameEncoder, SendsOnlyWhatChangesAndRefinesItToTheExactPicture) {
  Image picture = noise({333, 201});
  FrameEncoder encoder;
  EXPECT_FALSE(encoder.changes_to(picture, 1'000'000).empty());
  EXPECT_TRUE(encoder.changes_to(picture, 1'000'000).empty());
  ++picture.pixels.back().g;
  const std::vector<Patch> last = encoder.changes_to(picture, 1'000'000);
  ASSERT_EQ(last.size(), 1U);
  EXPECT_EQ(last[0].corner_px + last[0].size_px, picture.size);
  EXPECT_EQ(last[0].size_px, glm::ivec2(13, 9));

  std::vector<Image::Pixel> shown(picture.pixels.size());
  int steps = 0;
  for (; encoder.has_refinements(); ++steps) {
    for (const Patch& patch : encoder.refinements(50'000)) {
      const Image part = decode_png(patch.file);
      for (int y = 0; y < part.size.y; ++y) {
        std::copy_n(&part.at({0, y}), part.size.x,
                    &shown[(patch.corner_px.y + y) * picture.size.x + patch.corner_px.x]);
      }
    }
  }
  EXPECT_GT(steps, 1);
  EXPECT_TRUE(shown == picture.pixels);
}

TEST(FrameEncoder, EvenNoiseFitsItsBudget) {
  for (const std::size_t budget : {30'000, 300'000}) {
    std::size_t bytes = 0;
    int pixels = 0;
    for (const Patch& patch : FrameEncoder().changes_to(noise({1001, 703}), budget)) {
      bytes += patch.file.size();
      pixels += patch.size_px.x * patch.size_px.y;
    }
    EXPECT_EQ(pixels, 1001 * 703);
    EXPECT_LT(bytes, budget * 3 / 2);
    EXPECT_GT(bytes, budget / 10);
  }
}

}  // namespace
}  // namespace nearglow
