// Whole jobs, done with the mouse and the keys as a new user would do them.
#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <numbers>

#include "dataset/cells.h"
#include "io/load.h"
#include "tests/app/desktop.h"

namespace nearglow {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Jobs : public Desktop {
 protected:
  /// Empty if it is not there.
  static std::string public_file(const std::string& name) {
    const char* data = std::getenv("NEARGLOW_TEST_DATA");
    const std::filesystem::path path = std::filesystem::path(data != nullptr ? data : "") / name;
    return data != nullptr && std::filesystem::exists(path) ? std::filesystem::absolute(path).string() : "";
  }

  static Dataset read(const std::string& path) {
    Progress progress;
    return load_dataset(path, {}, progress);
  }

  static std::string cell(const Dataset& dataset, Row row, const std::string& column) {
    const std::vector<std::string>& names = dataset.table->names();
    return text_of(dataset.table->record(row).at(std::ranges::find(names, column) - names.begin()));
  }

  json color_by(const std::string& column) const {
    click_on("Column");
    return next_event("color", [&] { click_on(column); });
  }

  json hover_at(glm::ivec2 px) const {
    xdotool({"mousemove", "1919", "1079"});
    wait_for_hover(nullptr);
    return next_event("hover", [&] { move_mouse(px); });
  }

  /// The pixel of a place in a 2D view, from what two hovers say.
  glm::ivec2 pixel_of(const Point& place) const {
    const auto cursor_at = [&](int px) {
      const json cursor = hover_at({px, px}).at("cursor");
      return glm::dvec2(cursor.at(0).get<double>(), cursor.at(1).get<double>());
    };
    const glm::dvec2 first = cursor_at(100);
    return glm::floor(100.5 + 500.0 * (glm::dvec2(place) - first) / (cursor_at(600) - first));
  }

  void lasso(glm::ivec2 centre_px, double radius_px) const {
    for (int corner = 0; corner < 12; ++corner) {
      const double angle = corner * std::numbers::pi / 6;
      move_mouse(glm::dvec2(centre_px) + radius_px * glm::dvec2(std::cos(angle), std::sin(angle)));
      if (corner == 0) xdotool({"mousedown", "1"});
    }
    xdotool({"mouseup", "1"});
  }
};

TEST_F(Jobs, FindAnOutlierInAClusterOfDigitsAndExportTheCluster) {
  const std::string path = public_file("mnist_umap.csv");
  if (path.empty()) GTEST_SKIP() << "NEARGLOW_TEST_DATA names no folder with mnist_umap.csv";
  const Dataset digits = read(path);
  const Point zeros(12.4, 0.8, 0);
  Row outlier = 0;
  while (cell(digits, outlier, "labels") == "0.0" ||
         glm::distance(point_at(digits.points.positions(), outlier), zeros) > 0.8) {
    ++outlier;
  }
  const Point place = point_at(digits.points.positions(), outlier);

  open({path, "--size", "1360x820"});
  EXPECT_EQ(color_by("labels").at("column"), "labels");
  for (int closer = 0; closer < 3; ++closer) {
    move_mouse(pixel_of(place));
    xdotool({"click", "--repeat", "7", "--delay", "20", "4"});
  }
  EXPECT_EQ(hover_at(pixel_of(place)).at("row"), outlier);

  press("f");
  press("l");
  const glm::ivec2 centre_px = pixel_of(zeros);
  const double radius_px = centre_px.x - pixel_of(zeros - Point(2.4, 0, 0)).x;
  const json selection = next_event("select", [&] { lasso(centre_px, radius_px); });
  EXPECT_THAT(selection.at("rows"), testing::Contains(outlier));
  const std::string saved = next_event("saved", [&] { type_into("e", "zeros.csv"); }).at("path");

  const Dataset cluster = read(saved);
  ASSERT_EQ(cluster.table->rows(), selection.at("count"));
  Row labelled_zero = 0;
  for (Row row = 0; row < cluster.table->rows(); ++row) {
    const Row source = selection.at("rows").at(row);
    ASSERT_EQ(cell(cluster, row, "row"), std::to_string(source));
    ASSERT_EQ(point_at(cluster.points.positions(), row), point_at(digits.points.positions(), source));
    labelled_zero += cell(cluster, row, "labels") == "0.0" ? 1 : 0;
  }
  EXPECT_GT(labelled_zero, 6800U);
  EXPECT_LT(cluster.table->rows() - labelled_zero, 200U);
  EXPECT_EQ(next_event("open", [&] { type_into("o", saved); }).at("rows"), selection.at("count"));
}

TEST_F(Jobs, FindAnAirportListItsNeighboursAndKeepOneState) {
  const std::string path = public_file("airports.csv");
  if (path.empty()) GTEST_SKIP() << "NEARGLOW_TEST_DATA names no folder with airports.csv";
  const Dataset airports = read(path);
  open({path, "--size", "1360x820"});
  EXPECT_EQ(next_event("match", [&] { type_into("slash", "Denver"); }).at("count"), 4);
  next_event("match", [&] { press("n"); });
  next_event("match", [&] { press("n"); });

  const json pin = next_event("pin", [&] { press("m"); });
  EXPECT_EQ(pin.at("fields").at("name"), "Denver Intl");
  std::vector<std::string> nearest;
  for (const json& neighbour : pin.at("neighbours")) {
    nearest.push_back(cell(airports, neighbour.at("row"), "iata"));
  }
  EXPECT_THAT(nearest, ElementsAre("FTG", "APA", "48V", "BJC", "GXY"));

  EXPECT_EQ(next_event("filter", [&] { type_into("w", R"(state == "CO")"); }).at("count"), 49);
  EXPECT_EQ(cell(airports, hover_at({900, 700}).at("row"), "state"), "CO");
}

TEST_F(Jobs, HideTheGroundAndMeasureATree) {
  const std::string path = public_file("autzen_trim.laz");
  if (path.empty() || !NEARGLOW_HAS_LAZ)
    GTEST_SKIP() << "it needs LASzip, and autzen_trim.laz in the folder NEARGLOW_TEST_DATA";
  const Dataset scan = read(path);
  open({path, "--size", "1360x820"});
  EXPECT_EQ(color_by("classification").at("column"), "classification");
  EXPECT_EQ(next_event("filter", [&] { click_on("2 ground"); }).at("count"), 83'893);

  const json top = next_event("pin", [&] { click({170, 398}); });
  const json foot = next_event("pin", [&] { click({182, 470}); });
  const Point step =
      point_at(scan.points.positions(), top.at("row")) - point_at(scan.points.positions(), foot.at("row"));
  EXPECT_EQ(top.at("fields").at("classification"), 1);
  EXPECT_EQ(foot.at("fields").at("classification"), 1);
  EXPECT_NEAR(foot.at("distance"), glm::length(step), 1e-9);
  // In feet.
  EXPECT_THAT(step.z, testing::AllOf(testing::Gt(60), testing::Lt(115)));
}

TEST_F(Jobs, AScriptUsesTheWindowAsAPicker) {
  open({folder.write("towns.csv", "x,y,name\n0,0,Áth\n3,4,Bré\n6,0,Cóbh\n"), "--size", "1360x820"});
  EXPECT_EQ(color_by("name").at("column"), "name");
  const std::array px{pixel_of({0, 0, 0}), pixel_of({3, 4, 0})};
  EXPECT_EQ(next_event("pin", [&] { click(px[0]); }).at("fields").at("name"), "Áth");
  EXPECT_EQ(next_event("pin", [&] { click(px[1]); }).at("distance"), 5);

  EXPECT_EQ(next_event("filter", [&] { click_on("Cóbh"); }).at("count"), 2);
  EXPECT_EQ(next_event("select", [&] { press("ctrl+a"); }).at("rows"), json({0, 1}));
  press("b");
  EXPECT_EQ(next_event("select", [&] { drag(px[1] - 15, px[1] + 15); }).at("rows"), json({1}));
  EXPECT_EQ(next_event("saved", [&] { type_into("e", "one.csv"); }).at("rows"), 1);
  EXPECT_EQ(read_file(folder.path("one.csv")), "row,x,y,name\n1,3,4,Bré\n");
  folder.write("mine.csv", "precious");
  type_into("e", "mine.csv");
  press("Escape");
  EXPECT_TRUE(falls_asleep());
  EXPECT_EQ(read_file(folder.path("mine.csv")), "precious");
  EXPECT_EQ(last_event("select").at("count"), 1);
}

TEST_F(Jobs, KeysShowTheKeysSaveAScreenshotAndCopy) {
  open({folder.write("a town's.csv", "x,y,name\n0,0,Áth\n3,4,Bré\n"), "--size", "1360x820"});
  const Image before = screenshot();
  press("question");
  EXPECT_TRUE(eventually([&] { return screenshot().at({500, 410}) != before.at({500, 410}); }));
  press("Escape");

  folder.write("nearglow.png", "precious");
  const Image saved = decode_png(read_file(next_event("saved", [&] { press("s"); }).at("path")));
  EXPECT_EQ(read_file(folder.path("nearglow.png")), "precious");
  ASSERT_EQ(saved.size, glm::ivec2(1044, 820));
  const glm::ivec2 px = pixel_of({3, 4, 0});
  EXPECT_GT(brightness(saved, px), 200);

  if (!is_installed("xclip")) GTEST_SKIP() << "xclip is not installed";
  hover_at(px);
  press("c");
  EXPECT_TRUE(eventually([&] {
    return clipboard() == R"({"row":1,"fields":{"x":"3","y":"4","name":"Bré"}})";
  })) << clipboard();
  press("y");
  EXPECT_TRUE(eventually([&] { return clipboard().starts_with("nearglow '"); }));
  EXPECT_THAT(clipboard(), HasSubstr(R"(/a town'\''s.csv' --x x --y y --size 1360x820 --bounds)"));
}

}  // namespace

}  // namespace nearglow
