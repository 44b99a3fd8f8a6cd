// A single-cell data set in the real window, as a new user would explore it.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "tests/app/desktop.h"

namespace nearglow {
namespace {

class Cells : public Desktop {
 protected:
  void SetUp() override {
    const char* formats = std::getenv("NEARGLOW_TEST_FORMATS");
    const std::filesystem::path path =
        std::filesystem::path(formats != nullptr ? formats : "") / "pbmc68k_reduced.h5ad";
    if (!NEARGLOW_HAS_HDF5 || formats == nullptr || !std::filesystem::exists(path))
      GTEST_SKIP() << "it needs HDF5, and pbmc68k_reduced.h5ad in the folder NEARGLOW_TEST_FORMATS";
    Desktop::SetUp();
    if (!IsSkipped()) open({std::filesystem::absolute(path).string(), "--size", "1360x1000"});
  }

  /// Opens a menu, types into its list and takes the first match.
  void choose(const std::string& menu, const std::string& typed) const {
    click_on(menu);
    control_px("Type to filter");
    xdotool({"type", typed});
    press("Return");
  }

  /// Pins the cell nearest a pixel, and returns its record.
  nlohmann::json pin_near(glm::ivec2 px) const {
    next_event("hover", [&] { move_mouse(px); });
    return next_event("pin", [&] { press("m"); });
  }

  /// The pixel of the cell that the last hover event names.
  glm::ivec2 hovered_px() const {
    const nlohmann::json px = last_event("hover").at("position_px");
    return {px.at(0).get<double>(), px.at(1).get<double>()};
  }

  static constexpr glm::ivec2 beside_b_cells_px{75, 700};
};

TEST_F(Cells, AreColouredByTheirTypeAndThenByAGene) {
  EXPECT_EQ(next_event("color", [&] { choose("Column", "bulk"); }).at("column"), "bulk_labels");
  next_event("hover", [&] { move_mouse(beside_b_cells_px); });
  const glm::ivec2 cell_px = hovered_px();
  xdotool({"mousemove", "1919", "1079"});
  // The file gives B cells the colour #e377c2.
  EXPECT_TRUE(eventually([&] {
    const glm::dvec3 shown(screenshot().at(cell_px));
    return glm::dot(glm::normalize(shown), glm::normalize(glm::dvec3(0xe3, 0x77, 0xc2))) > 0.999;
  }));

  EXPECT_EQ(next_event("color", [&] { choose("Column", "cd79a"); }).at("column"), "CD79A");
  const nlohmann::json fields = pin_near(beside_b_cells_px).at("fields");
  EXPECT_EQ(fields.at("bulk_labels"), "CD19+ B");
  EXPECT_GT(fields.at("CD79A"), 1);
  EXPECT_FALSE(fields.contains("CD79B"));
}

TEST_F(Cells, KeepTheirSelectionInAnotherEmbeddingAndInASession) {
  next_event("color", [&] { choose("Column", "CD79A"); });
  click_on("Box");
  const nlohmann::json selected = next_event("select", [&] { drag({80, 400}, {250, 850}); }).at("count");
  ASSERT_GT(selected, 50);
  choose("Positions", "pca");
  EXPECT_TRUE(
      eventually([&] { return last_event("controls").dump().find("Type to filter") == std::string::npos; }));
  ASSERT_TRUE(falls_asleep());
  const nlohmann::json pin = pin_near({400, 400});
  EXPECT_EQ(pin.at("position").at(0), pin.at("fields").at("X_pca[0]"));

  const std::string session =
      next_event("session", [&] { type_into("ctrl+s", folder.path("cells.nearglow")); }).at("path");
  EXPECT_THAT(run_nearglow({"info", session}).out, testing::HasSubstr("this is X_pca"));
  const std::string rows = run_nearglow({"export", session, "--selection-only", "-o", "-"}).out;
  EXPECT_THAT(rows, testing::HasSubstr(",CD79A\n"));
  EXPECT_EQ(std::ranges::count(rows, '\n') - 1, selected);
}

}  // namespace
}  // namespace nearglow
