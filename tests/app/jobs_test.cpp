// Whole jobs, done with the mouse and the keys as a new user would do them.
#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <numbers>
#include <random>

#include "cpu/cpu_engine.h"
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

TEST_F(Jobs, FindARareTypeNameThreeClustersComeBackAndExport) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a whole job on three million rows takes minutes under the sanitizers";
#endif
  // Type t lies around (t % 8, t / 8), except the last: its 700 cells lie within the first.
  constexpr Row cells = 3'000'000;
  std::minstd_rand random(1);
  std::string csv = "x,y,type\n";
  for (Row row = 0; row < cells; ++row) {
    const Row type = row % 4000 == 7 && row < 700 * 4000 ? 39 : row % 39;
    const auto along = [&](Row centre) { return 1000 * (type == 39 ? 0 : centre) + random() % 400; };
    csv += std::to_string(along(type % 8)) + ',' + std::to_string(along(type / 8)) + ",t" +
           std::to_string(type) + '\n';
  }
  open({folder.write("cells.csv", csv), "--size", "1360x820", "--color", "type", "--palette", "t39=#FF00FF"});
  const auto rare_pixels = [&] {
    return std::ranges::count_if(screenshot().pixels, [](const Image::Pixel& pixel) {
      return glm::ivec3(pixel) == glm::ivec3(255, 0, 255);
    });
  };
  EXPECT_LT(rare_pixels(), 200);
  move_mouse(control_px("t39"));
  EXPECT_TRUE(eventually([&] { return rare_pixels() > 900; }));
  EXPECT_EQ(next_event("select",
                       [&] {
                         xdotool({"keydown", "ctrl", "click", "1", "keyup", "ctrl"});
                       })
                .at("count"),
            700);
  json counts = next_event("annotate", [&] { type_into("Return", "rare"); }).at("counts");

  const std::array px{pixel_of({1200, 200, 0}), pixel_of({2200, 1200, 0})};
  press("l");
  for (const int cluster : {0, 1}) {
    next_event("select", [&] { lasso(px.at(cluster), (px[1].x - px[0].x) / 2.0); });
    counts = next_event("annotate", [&] { type_into("Return", cluster == 0 ? "one" : "ten"); }).at("counts");
  }
  press("q");
  control_px("Discard");
  xdotool({"key", "Return", "Return"});
  EXPECT_EQ(program->finish().status, 0);

  open({"cells.nearglow", "--size", "1360x820"});
  next_event("filter", [&] { type_into("w", "annotation is not missing"); });
  const Dataset named = read(next_event("saved", [&] { type_into("e", "named.csv"); }).at("path"));
  std::map<std::string, Row> pairs;
  const std::vector<std::size_t> columns{3, 4};
  const std::vector<Cell> names =
      cells_in(*named.table, columns, RowSet::all_of(named.table->rows()).list(0, named.table->rows()));
  for (std::size_t i = 0; i < names.size(); i += 2) {
    ++pairs[text_of(names[i]) + " " + text_of(names[i + 1])];
  }
  EXPECT_EQ(json(pairs),
            json({{"t39 rare", 700}, {"t1 one", counts.at("one")}, {"t10 ten", counts.at("ten")}}));
  EXPECT_GT(counts.at("one"), 76'800);
}

TEST_F(Jobs, AnnotationsComeBackAfterAKill) {
  const std::string path = folder.write("towns.csv", "x,y\n0,0\n3,4\n");
  open({path});
  press("ctrl+a");
  next_event("annotate", [&] { type_into("Return", "all"); });
  const auto is_backup = [](const auto& file) { return file.path().extension() == ".nearglow"; };
  ASSERT_TRUE(eventually([&] {
    std::error_code none_yet;
    return std::ranges::any_of(
        std::filesystem::directory_iterator(folder.path("state/nearglow/unsaved"), none_yet), is_backup);
  }));
  program.reset();
  open({"--count", "10", "--paused"});
  EXPECT_EQ(next_event("annotate", [&] { click_on("Restore"); }).at("counts"), json({{"all", 2}}));
}

TEST_F(Jobs, CutADiagonalSectionMeasureATreeAndExportItAsLaz) {
  const std::string path = public_file("autzen_trim.laz");
  if (path.empty() || !NEARGLOW_HAS_LAZ)
    GTEST_SKIP() << "it needs LASzip, and autzen_trim.laz in the folder NEARGLOW_TEST_DATA";
  const Dataset scan = read(path);
  open({path, "--size", "1360x820"});
  press("x");
  const json cut = next_event("section", [&] { drag({100, 450}, {300, 230}); }).at("section");
  const RowSet inside = make_cpu_engine()
                            ->load(scan.points.positions())
                            ->select(Section{{cut[0], cut[1]}, {cut[2], cut[3]}, cut[4]});

  // The highest point on screen, and the one that is lowest straight below it.
  const json top = next_event("pin", [&] { click({522, 30}); });
  const int x_px = static_cast<int>(hover_at({522, 30}).at("position_px").at(0).get<double>());
  const json foot = next_event("pin", [&] { click({x_px, 700}); });
  const Point step =
      point_at(scan.points.positions(), foot.at("row")) - point_at(scan.points.positions(), top.at("row"));
  EXPECT_THAT(-step.z, testing::AllOf(testing::Gt(60), testing::Lt(115)));
  EXPECT_NEAR(foot.at("horizontal_distance"), std::hypot(step.x, step.y), 1e-9);
  EXPECT_NEAR(foot.at("slope_degrees"), glm::degrees(std::atan2(step.z, std::hypot(step.x, step.y))), 1e-9);

  const Dataset section = read(next_event("saved", [&] { type_into("e", "tree.laz"); }).at("path"));
  const std::vector<Row> rows = inside.list(0, inside.rows());
  ASSERT_EQ(section.table->rows(), rows.size());
  EXPECT_EQ(section.crs, scan.crs);
  for (Row row = 0; row < rows.size(); ++row) {
    ASSERT_EQ(section.table->record(row), scan.table->record(rows[row]));
  }
}

TEST_F(Jobs, MakeAWhiteFigureWithTheDigitsNamed) {
  const std::string path = public_file("mnist_umap.csv");
  if (path.empty()) GTEST_SKIP() << "NEARGLOW_TEST_DATA names no folder with mnist_umap.csv";
  open({path, "--size", "1360x820"});
  color_by("labels");
  for (const char* label : {"Nearest point", "Figure", "Light", "All names", "No legend", "Title"}) {
    click_on(label);
  }
  xdotool({"type", "Digits"});
  press("Return");
  const glm::ivec2 zeros_px = pixel_of({12.4, 0.8, 0});
  xdotool({"mousemove", "1919", "1079"});
  const auto screenshot = [&] {
    return decode_png(read_file(next_event("saved", [&] { press("s"); }).at("path")));
  };
  const Image figure = screenshot();
  click_on("No names");
  const Image plain = screenshot();
  const auto has_ink = [&](glm::ivec2 centre_px, int reach_px, const Image& image) {
    for (int i = 0; i < 4 * reach_px * reach_px; ++i) {
      if (brightness(image, centre_px - reach_px + glm::ivec2(i % (2 * reach_px), i / (2 * reach_px))) < 160)
        return true;
    }
    return false;
  };
  EXPECT_EQ(brightness(figure, {1040, 400}), 3 * 255);
  EXPECT_TRUE(has_ink({522, 22}, 20, figure)) << "the title";
  EXPECT_FALSE(has_ink(zeros_px, 40, plain));
  EXPECT_TRUE(has_ink(zeros_px, 40, figure)) << "the name on the zeros";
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
