#include "tests/io/loading.h"

namespace nearglow {
namespace {

constexpr PackedColor orange = color_from_rgb(255, 128, 0);

TEST(Colors, TheUsualNamesAreKnown) {
  for (const std::string names :
       {"red,green,blue", "R,G,B", "diffuse_red,diffuse_green,diffuse_blue", "Colour.R,Colour.G,Colour.B",
        "rgb[0],rgb[1],rgb[2]", "color_0,color_1,color_2"}) {
    EXPECT_THAT(colors_of("x,y," + names + "\n1,2,255,128,0\n"), ElementsAre(orange)) << names;
  }
  EXPECT_THAT(colors_of("b,g,r,x,y\n0,128,255,1,2\n"), ElementsAre(orange));
  EXPECT_THAT(colors_of("x,y,rgb\n1,2,16744448\n"), ElementsAre(orange));
}

TEST(Colors, TheRangeIsDecidedForEachFile) {
  EXPECT_THAT(colors_of("x,y,r,g,b\n1,2,1,0.5,0\n"), ElementsAre(orange));
  EXPECT_THAT(colors_of("x,y,red,green,blue\n1,2,1.001,0.5,-0.001\n"), ElementsAre(orange));
  EXPECT_THAT(colors_of("x,y,r,g,b\n1,2,65280,32896,255\n"), ElementsAre(orange));
}

TEST(Colors, OneRowAnywhereCanDecideTheRange) {
  for (const std::string filler : {"1,2,200,0,0\n", "1,2,0,0,0\n"}) {
    const std::vector<PackedColor> colors =
        colors_of("x,y,r,g,b\n" + repeat(filler, 2000) + "1,2,65535,32768,0\n" + repeat(filler, 30'000));
    ASSERT_EQ(colors.size(), 32'001);
    EXPECT_EQ(colors[2000], orange);
    EXPECT_EQ(colors.back(), color_from_rgb(0, 0, 0));
  }
}

TEST(Colors, StoredIntegersOfEitherWidthMayHoldEightBits) {
  const auto file = [](const std::string& type, const std::string& color) {
    const std::string properties = "property uchar x\nproperty uchar y\nproperty " + type +
                                   " red\nproperty " + type + " green\nproperty " + type + " blue\n";
    return ply("binary_little_endian", "element vertex 99\n" + properties, repeat("xy" + color, 99));
  };
  EXPECT_EQ(colors_of(file("uchar", packed<std::uint8_t>({255, 128, 0}))), std::vector(99, orange));
  EXPECT_EQ(colors_of(file("ushort", packed<std::uint16_t>({255, 128, 0}))), std::vector(99, orange));
  EXPECT_THAT(colors_of(file("ushort", packed<std::uint16_t>({0, 0, 0}))), IsEmpty());
}

TEST(Colors, AMissingColourIsGrey) {
  EXPECT_THAT(colors_of("x,y,r,g,b\n1,2,255,128,0\n3,4,,,\n"),
              ElementsAre(orange, color_from_rgb(128, 128, 128)));
}

TEST(Colors, GaussianSplatsHaveTheirsAsHarmonics) {
  EXPECT_THAT(colors_of("x,y,f_dc_0,f_dc_1,f_dc_2\n1,2,9,0,-1\n"), ElementsAre(color_from_rgb(255, 128, 56)));
}

TEST(Colors, BlackAndWhatIsPlainlyNoColourAreLeftOut) {
  EXPECT_THAT(colors_of("x,y,red,green,blue\n1,2,0,0,0\n"), IsEmpty());
  EXPECT_THAT(colors_of("ra,dec,g,r,b\n1,2,17.2,16.9,18.1\n"), IsEmpty());
  EXPECT_THAT(colors_of("x,y,red,green,blue\n1,2,70000,5,5\n"), IsEmpty());
  EXPECT_THAT(colors_of("x,y,red,green,blue\n1,2,-40,5,5\n"), IsEmpty());
  EXPECT_THAT(colors_of("x,y,r,g,b\n1,2,yes,no,no\n"), IsEmpty());
  EXPECT_THAT(colors_of("x,y,rgb\n1,2,0.5\n"), IsEmpty());
}

TEST(Colors, NamelessColumnsAreColoursWhereScannersPutThem) {
  for (const std::string rest : {"255 128 0", "1 0.5 0", "-1200 255 128 0", "90 255 128 0", "255 128 0 0.5",
                                 "255 128 0 0.6 0.8 0", "0.6 -0.8 0 255 128 0"}) {
    EXPECT_THAT(colors_of("1.5 2.5 3.5 " + rest + '\n'), ElementsAre(orange)) << rest;
  }
  EXPECT_EQ(colors_of(repeat("1.5 2 3 255 128 0 255\n1.5 2 3 9 9 200 255\n", 5)).at(0), orange);
  EXPECT_THAT(colors_of(npy("'<f4'", "(1, 6)", packed<float>({1, 2, 3, 255, 128, 0}))), ElementsAre(orange));
}

TEST(Colors, NamelessNormalsAndScannerFieldsAreNoColours) {
  for (const std::string rest : {"0.6 -0.8 0", "0 1 1", "210 1 2", "12.5 80.1 40.2", "255 128"}) {
    EXPECT_THAT(colors_of("1.5 2.5 3.5 " + rest + '\n'), IsEmpty()) << rest;
  }
}

}  // namespace
}  // namespace nearglow
