// Which colour a category gets.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "app/workspace/view_spec.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

/// By each category's label.
std::map<std::string, std::string> colors_of(const std::string& csv, const std::string& column,
                                             std::string_view chosen = "") {
  Engines engines(Backend::cpu);
  Cloud cloud(engines.preferred(), source_of(csv), 0);
  RowSpec spec{.color = {column, ColorScale::categories}};
  read_chosen_colors(chosen, spec.chosen_colors);
  const RowState rows = resolve(spec, cloud);
  std::map<std::string, std::string> colors;
  for (const Category& category : rows.coloring->categories) {
    colors[category.label] = color_text(rows.palette.at(category.code));
  }
  return colors;
}

std::string table_of(const std::vector<std::string>& values) {
  return fmt::format("x,y,c\n0,0,{}\n", fmt::join(values, "\n0,0,"));
}

TEST(CategoryColors, ASmallWholeNumberHasOneColourInEveryFile) {
  auto all = colors_of(table_of({"0", "1", "2", "3", "7"}), "c");
  auto some = colors_of(table_of({"7.0", "7.0", "-1", "2", "1000"}), "c");
  EXPECT_EQ(some["7"], all["7"]);
  EXPECT_EQ(some["2"], all["2"]);
  EXPECT_EQ(std::set({some["7"], some["2"], some["-1"], some["1000"]}).size(), 4U);
}

TEST(CategoryColors, TextTakesThePaletteInSortedOrder) {
  auto numbers = colors_of(table_of({"0", "1"}), "c");
  auto texts = colors_of(table_of({"pear", "pear", "pear", "apple"}), "c");
  EXPECT_EQ(texts["apple"], numbers["0"]);
  EXPECT_EQ(texts["pear"], numbers["1"]);
}

TEST(CategoryColors, TheUsersComeFirstThenTheFilesThenThoseOfLas) {
  const std::string head = "x,y,z,return_number,classification,red,green,blue\n";
  const std::string own = head + "0,0,0,1,2,255,0,0\n1,1,1,1,2,255,0,0\n2,2,2,1,9,0,0,200\n";
  const std::string photo = own + "3,3,3,1,9,0,10,200\n";
  EXPECT_EQ(colors_of(photo, "classification")["2 ground"], "#B0763A");
  EXPECT_EQ(colors_of(own, "classification")["2 ground"], "#FF0000");
  EXPECT_EQ(colors_of(own, "classification", "ground=#00ff00")["2 ground"], "#00FF00");
  EXPECT_EQ(colors_of("x,y,c,c_color\n0,0,a,#123456\n1,1,b,#abcdef\n", "c")["b"], "#ABCDEF");
  EXPECT_EQ(colors_of("x,y,c\n0,0,\"a, b\"\n1,1,c\n", "c", "a, b=#010203, c=#040506")["a, b"], "#010203");
}

TEST(CategoryColors, AnyTwoOfTheFirstFortyDiffer) {
  std::vector<std::string> values(40);
  std::ranges::generate(values, [next = 0]() mutable { return std::to_string(next++); });
  std::vector<glm::vec3> colors;
  for (const auto& [label, text] : colors_of(table_of(values), "c")) {
    const PackedColor color = parse_color(text).value();
    const glm::vec3 rgb(channel_of(color, 0), channel_of(color, 1), channel_of(color, 2));
    for (const glm::vec3 other : colors) {
      EXPECT_GT(glm::distance(rgb, other), 35) << label;
    }
    colors.push_back(rgb);
  }
  EXPECT_EQ(colors.size(), 40U);
}

TEST(CategoryColors, ANameOnAFewRowsOfManyIsFound) {
  std::vector<std::string> values(200'000);
  values[100'001] = "rare";
  EXPECT_TRUE(colors_of(table_of(values), "c").contains("rare"));
}

TEST(ColorMaps, ViridisAndMagmaHaveTheirPublishedEnds) {
  EXPECT_EQ(color_text(palette_of("viridis").front()) + color_text(palette_of("viridis").back()),
            "#440154#FDE725");
  EXPECT_EQ(color_text(palette_of("magma").front()) + color_text(palette_of("magma").back()),
            "#000004#FCFDBF");
}

TEST(Tooltip, LeavesOutAColumnThatNeverVariesButNotARareValue) {
  std::string csv = "x,y,same,rare\n";
  for (int row = 0; row < 50'000; ++row) {
    csv += fmt::format("{},0,7,{}\n", row, row == 1500 ? 1 : 0);
  }
  Engines engines(Backend::cpu);
  const Cloud cloud(engines.preferred(), source_of(csv), 0);
  EXPECT_THAT(RowState().shown_columns(cloud, 3), testing::ElementsAre(0, 1));
  EXPECT_THAT(RowState().shown_columns(cloud, 1500), testing::ElementsAre(0, 1, 3));
}

}  // namespace

}  // namespace nearglow
