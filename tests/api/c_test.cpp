#include <gmock/gmock.h>
#include <nearglow.h>

#include <thread>

#include "tests/support/cloud.h"

namespace nearglow {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

class CInterface : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(nearglow_searcher_create(&searcher), NEARGLOW_OK); }
  void TearDown() override { nearglow_searcher_destroy(searcher); }

  std::vector<nearglow_hit> nearest(const nearglow_points& points, Point place, std::uint64_t k = 1) const {
    std::vector<nearglow_hit> hits(k);
    std::uint64_t found = 99;
    EXPECT_EQ(nearglow_nearest(searcher, &points, &place.x, k, hits.data(), &found), NEARGLOW_OK)
        << nearglow_message();
    hits.resize(found);
    return hits;
  }

  /// The message of a call that must be refused, and must write nothing.
  std::string refusal(const nearglow_points* points, Point place = Point(0.0), std::uint64_t k = 1) const {
    nearglow_hit hit{7, 7};
    std::uint64_t found = 7;
    EXPECT_NE(nearglow_nearest(searcher, points, &place.x, k, &hit, &found), NEARGLOW_OK);
    EXPECT_EQ(hit.row + found, 14U);
    return nearglow_message();
  }

  nearglow_searcher* searcher = nullptr;
  std::array<double, 4> xs{0, 3, NAN, 3};
  std::array<double, 4> ys{0, 4, 0, 4};
  nearglow_points separate{.x = xs.data(), .y = ys.data(), .count = 4, .stride = 8, .type = NEARGLOW_FLOAT64};
};

TEST_F(CInterface, FindsTheNearestInEveryLayout) {
  for (const Layout layout : all_layouts) {
    const TestCloud cloud(50'001, layout);
    const Positions at = cloud.positions();
    const nearglow_points points{
        at.axes[0],      at.axes[1],
        at.axes[2],      at.count,
        at.stride_bytes, layout.type == NumberType::float32 ? NEARGLOW_FLOAT32 : NEARGLOW_FLOAT64};
    const Point place(1.3, 1.7, layout.dimensions == 3 ? 1.5 : 0);
    EXPECT_EQ(nearest(points, place).at(0).row, exact_nearest(at, place));
  }
}

TEST_F(CInterface, GivesFewerThanKIfFewerHaveAPositionAndTiesByRow) {
  EXPECT_THAT(nearest(separate, {3, 4, 0}, 9),
              ElementsAre(FieldsAre(1, 0), FieldsAre(3, 0), FieldsAre(0, 5)));
  EXPECT_THAT(nearest({}, Point(0.0)), testing::IsEmpty());
}

TEST_F(CInterface, ABadArgumentIsRefusedWithWhatIsWanted) {
  const auto with = [&](const auto& change) {
    nearglow_points points = separate;
    change(points);
    return refusal(&points);
  };
  EXPECT_THAT(refusal(nullptr), HasSubstr("NULL"));
  EXPECT_THAT(refusal(&separate, Point(NAN)), HasSubstr("finite"));
  EXPECT_THAT(refusal(&separate, Point(0.0), 0), HasSubstr("k must"));
  EXPECT_THAT(with([](nearglow_points& points) { points.y = nullptr; }), HasSubstr("NULL"));
  EXPECT_THAT(with([](nearglow_points& points) { points.stride = 2; }), HasSubstr("in bytes"));
  EXPECT_THAT(with([](nearglow_points& points) { points.count = UINT64_MAX; }), HasSubstr("fit"));
  EXPECT_THAT(with([](nearglow_points& points) { points.type = 4; }), HasSubstr("NEARGLOW_FLOAT32"));
  EXPECT_THAT(with([](nearglow_points& points) { points.x = static_cast<const char*>(points.x) + 4; }),
              HasSubstr("aligned"));
  EXPECT_THAT(with([](nearglow_points& points) { points.memory = NEARGLOW_DEVICE; }),
              testing::ContainsRegex("GPU|CUDA|NVIDIA"));
  EXPECT_EQ(nearglow_viewer_hovered(nullptr, nullptr), NEARGLOW_BAD_ARGUMENT);
  EXPECT_EQ(nearest(separate, Point(0.0)).size(), 1U);
}

TEST_F(CInterface, EachThreadHasItsOwnMessage) {
  refusal(nullptr);
  std::thread([] {
    EXPECT_STREQ(nearglow_message(), "");
    EXPECT_EQ(nearglow_searcher_create(nullptr), NEARGLOW_BAD_ARGUMENT);
  }).join();
  EXPECT_THAT(nearglow_message(), HasSubstr("points"));
}

}  // namespace

}  // namespace nearglow
