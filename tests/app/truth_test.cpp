// What is singled out can be seen, and colours are those of the legend.
#include <map>
#include <random>

#include "app/render/overlay/overlay.h"
#include "tests/app/offscreen_frames.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

class Truth : public OffscreenFrames {
 protected:
  /// A square of 60,000 points, in eight categories that are mixed. Every hundredth has a gene, and row 1
  /// lies in the middle, below all others.
  static SharedSource crowd(bool in_3d) {
    std::minstd_rand random(1);
    std::string csv = fmt::format("x,y,{},kind,gene\n", in_3d ? "z" : "w");
    for (int row = 0; row < 60'000; ++row) {
      const std::string place =
          row == 1 ? "500,500,-9" : fmt::format("{},{},{}", random() % 1000, random() % 1000, random() % 5);
      csv += fmt::format("{},{},{}\n", place, random() % 8, row % 100 == 0 ? 9 : 0);
    }
    return source_of(csv);
  }

  /// Calls `check` with the picture as sprites and as splats.
  void for_each_form(const SharedSource& source, ViewSpec spec,
                     const std::function<void(const Image&)>& check) {
    spec.camera = {.up = UpAxis{}, .side = Side::top, .orthographic = true};
    for (const Form form : {Form::sprites, Form::splats}) {
      SCOPED_TRACE(form == Form::sprites ? "sprites" : "splats");
      spec.form = form;
      show(source, spec);
      Cloud cloud(*engine, source, 0);
      RowState rows = resolve(spec.rows, cloud);
      workspace->set_cloud(std::move(cloud), std::move(rows), true);
      check(frame());
    }
  }

  static PackedColor packed(const Image::Pixel& pixel) { return color_from_rgb(pixel.r, pixel.g, pixel.b); }

  /// The share of each colour in the middle of the picture.
  static std::map<PackedColor, double> shares_in(const Image& image) {
    std::map<PackedColor, double> shares;
    for (int i = 0; i < 200 * 200; ++i) {
      shares[packed(image.at(size_px / 2 - 100 + glm::ivec2(i % 200, i / 200)))] += 1.0 / (200 * 200);
    }
    return shares;
  }
};

TEST_P(Truth, MixedCategoriesShowInTheirOwnColoursAndEqualShares) {
  for (const float diameter_px : {5.0F, 9.0F}) {
    for_each_form(crowd(false), {.rows = {.color = {"kind"}}, .look = {diameter_px}},
                  [&](const Image& image) {
                    std::map<PackedColor, double> shares = shares_in(image);
                    for (int code = 0; code < 8; ++code) {
                      EXPECT_NEAR(shares[workspace->rows().palette.at(code)], 0.125, 0.04) << code;
                    }
                  });
  }
}

TEST_P(Truth, MaxShowsASparseGeneAndDoesNotChangeThePick) {
  for (const bool in_3d : {false, true}) {
    std::vector<Row> picks;
    for (const Overlap overlap : {Overlap::mean, Overlap::max}) {
      for_each_form(crowd(in_3d),
                    {.rows = {.color = {"gene", ColorScale::linear}, .overlap = overlap}, .look = {6}},
                    [&](const Image& image) {
                      const double share = shares_in(image)[workspace->rows().palette[Coloring::last_code]];
                      EXPECT_TRUE(overlap == Overlap::max ? share > 0.12 : share < 0.02) << share;
                      workspace->handle(CursorMoved{{180.5, 120.5}});
                      draw();
                      picks.push_back(hover().value().row);
                    });
    }
    EXPECT_THAT(picks, testing::Each(picks.front()));
  }
}

TEST_P(Truth, OneRowThatIsKeptSelectedOrMatchedShowsThroughAllOthersAndIsPicked) {
  for (const bool in_3d : {false, true}) {
    for (RowSpec rows :
         {RowSpec{.where = "row == 1", .dims = true}, RowSpec{.select = "row == 1"}, RowSpec{.find = "-9"}}) {
      rows.color = {"kind"};
      rows.overlap = rows.dims ? Overlap::top : Overlap::mean;
      for_each_form(crowd(in_3d), {.rows = rows, .look = {5}}, [&](const Image& image) {
        const glm::ivec2 px = pixel_of({500, 500, -9});
        EXPECT_EQ(packed(image.at(px)), workspace->rows().palette.at(workspace->rows().coloring->codes[1]));
        workspace->handle(CursorMoved{glm::dvec2(px) + 0.5});
        draw();
        EXPECT_TRUE(!in_3d || hover().value().row == 1);
      });
    }
  }
}

TEST_P(Truth, AHighlightedCategoryCoversTheOthers) {
  for_each_form(crowd(false),
                {.rows = {.color = {"kind"}, .overlap = Overlap::mean, .highlighted = "3"}, .look = {8}},
                [&](const Image& image) { EXPECT_GT(shares_in(image)[workspace->rows().palette[3]], 0.9); });
}

TEST_P(Truth, BlackShowsOnTheDarkGroundAndWhiteOnTheLight) {
  for (const Theme theme : {Theme::dark, Theme::light}) {
    const SharedSource source = source_of("x,y,z,red,green,blue\n0,0,0,0,0,0\n9,9,1,255,255,255\n");
    for_each_form(source, {.figure = {theme}}, [&](const Image& image) {
      const int ground = image.at({1, 150}).g;
      EXPECT_EQ(ground, theme == Theme::light ? 255 : 11);
      EXPECT_GT(std::abs(image.at(pixel_of({0, 0, 0})).g - ground), 50);
      EXPECT_GT(std::abs(image.at(pixel_of({9, 9, 1})).g - ground), 50);
    });
  }
}

TEST_P(Truth, CloseUpAScanStaysASurface) {
  std::minstd_rand random(1);
  std::string csv = "x,y,z\n";
  for (int row = 0; row < 40'000; ++row) {
    csv += fmt::format("{},{},0\n", random() % 10'000, random() % 10'000);
  }
  for_each_form(source_of(csv), {}, [&](const Image& whole) {
    workspace->handle(Scrolled{10, glm::dvec2(size_px) / 2.0});
    EXPECT_LT(shares_in(frame())[packed(whole.at({1, 150}))], 0.12);
    EXPECT_GT(workspace->view.point_size_px(), 15);
  });
}

INSTANTIATE_TEST_SUITE_P(Engines, Truth, testing::ValuesIn(default_engines()), EngineTest::case_name);

TEST(Names, StayOnTheirClustersUnlessTheyWouldOverlap) {
  std::vector<Area> wanted(12, {{200, 200}, {60, 20}});
  wanted.push_back({{900, 900}, {60, 20}});
  const std::vector<std::optional<Area>> places = place_labels(wanted, {{0, 0}, {500, 500}});
  EXPECT_EQ(places.front(), wanted.front());
  EXPECT_FALSE(places.back());
  for (std::size_t i = 0; i < 12; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const glm::dvec2 apart = glm::abs(places[i].value().corner_px - places[j].value().corner_px);
      EXPECT_TRUE(apart.x >= 60 || apart.y >= 20);
    }
  }
}

}  // namespace

}  // namespace nearglow
