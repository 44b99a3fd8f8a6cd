// How filters, colourings and selections look.
#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "app/render/gl/offscreen.h"
#include "app/render/renderer.h"
#include "tests/support/grid_test.h"
#include "tests/support/process.h"

namespace nearglow {
namespace {

class RowPictures : public GridTest {
 protected:
  Image picture() {
    settle();
    return renderer.still_image(*workspace, seconds);
  }

  int brightness_at(double x, double y) {
    const Image::Pixel pixel = picture().at(glm::floor(px(x, y)));
    return pixel.r + pixel.g + pixel.b;
  }

  OffscreenContext context;
  Renderer renderer{{.interactive = true}};
};

TEST_P(RowPictures, AFilterHidesOrDimsPoints) {
  const int ground = brightness_at(0.5, 0.5);
  const int plain = brightness_at(1, 1);
  filter(*workspace, R"(kind == "even")");
  EXPECT_EQ(brightness_at(1, 1), ground);
  workspace->change_rows([](RowState& next) { next.dims = true; });
  EXPECT_THAT(brightness_at(1, 1), testing::AllOf(testing::Gt(ground), testing::Lt(plain)));
}

TEST_P(RowPictures, PointsHaveTheirCategorysColour) {
  color(*workspace, {"kind"});
  const Image image = picture();
  for (const int x : {1, 2}) {
    const PackedColor packed = rows().palette.at(rows().coloring->codes[x]);
    const glm::vec3 legend(channel_of(packed, 0), channel_of(packed, 1), channel_of(packed, 2));
    EXPECT_GT(glm::dot(glm::normalize(legend), glm::normalize(glm::vec3(image.at(glm::floor(px(x, 2)))))),
              0.995);
  }
}

TEST_P(RowPictures, PointsOutsideTheSelectionFade) {
  workspace->handle(Command::box);
  drag({{3.5, 3.5}, {4.2, 4.2}});
  EXPECT_GT(brightness_at(4, 4), brightness_at(4, 3) + 100);
}

TEST_P(RowPictures, TheKNearestLightUpTogether) {
  workspace->view.show_tooltip = false;
  const int resting = brightness_at(2, 3);
  const int far = brightness_at(4, 4);
  workspace->change_rows([](RowState& next) { next.k = 5; });
  hover(2, 2);
  EXPECT_GT(brightness_at(2, 3), resting + 100);
  EXPECT_EQ(brightness_at(4, 4), far);
}

TEST_P(RowPictures, TheCopiedCommandGivesTheSamePicture) {
  color(*workspace, {"kind"});
  filter(*workspace, "y != 3");
  settle();
  workspace->change_rows([](RowState& next) {
    next.hidden.set(1);
    next.dims = true;
    next.pins = {2, 20};
  });
  workspace->view.look = {.point_size = 9, .resting_brightness = 0.8F};
  workspace->handle(Scrolled{-1.5, {200, 100}});
  drag({{1, 1}, {1.3, 1.2}});
  const Image window = picture();

  workspace->handle(Command::copy_render_command);
  const std::string line = workspace->ui.to_clipboard.value();
  ASSERT_THAT(line, testing::StartsWith("nearglow render "));
  const Outcome outcome =
      Process({"-C", folder.path(), "bash", "-c", nearglow_program() + line.substr(line.find(' '))}).finish();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Image copy = decode_png(read_file(folder.path(line.substr(line.rfind(' ') + 1))));
  EXPECT_TRUE(copy.size == window.size);
  int differing = 0;
  for (std::size_t i = 0; i < window.pixels.size(); ++i) {
    differing += glm::distance(glm::vec3(copy.pixels.at(i)), glm::vec3(window.pixels[i])) > 4 ? 1 : 0;
  }
  EXPECT_EQ(differing, 0);
}

INSTANTIATE_TEST_SUITE_P(Engines, RowPictures,
                         testing::Combine(testing::Values(Backend::cpu, Backend::cuda), testing::Bool(),
                                          testing::Values(Form::sprites, Form::splats)),
                         GridTest::case_name);

}  // namespace
}  // namespace nearglow
