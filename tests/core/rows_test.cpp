#include <gmock/gmock.h>

#include "core/polygon.h"
#include "core/row_set.h"

namespace nearglow {
namespace {

using testing::ElementsAre;

TEST(RowSet, NoBitPastTheLastRowIsSet) {
  for (const Row rows : {0, 1, 63, 64, 65, 128, 1000}) {
    EXPECT_EQ(RowSet::all_of(rows).count(), rows);
    EXPECT_EQ(RowSet(rows).next(0, rows), rows);
  }
}

TEST(RowSet, ListsItsRowsWithinARange) {
  RowSet rows(300);
  for (const Row row : {0, 63, 64, 200, 299}) {
    rows.add(row);
  }
  EXPECT_THAT(rows.list(1, 299), ElementsAre(63, 64, 200));
  EXPECT_THAT(rows.list(0, 300, 2), ElementsAre(0, 63));
  EXPECT_EQ(rows.next(65, 190), 190U);
}

TEST(Polygon, HoldsItsInsideAndItsEdgesButNotItsNotch) {
  const Polygon u(
      std::array<glm::dvec2, 8>{{{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}});
  for (const glm::dvec2 inside : {glm::dvec2(0.5, 2), {2.5, 1}, {0, 0}, {3, 3}, {1.5, 1}, {1, 2}, {0.5, 3}}) {
    EXPECT_TRUE(u.outline().contains(inside)) << inside.x << "," << inside.y;
  }
  for (const glm::dvec2 outside : {glm::dvec2(1.5, 2), {1.5, 3}, {-1, 1}, {4, 0}, {NAN, 1}, {1, HUGE_VAL}}) {
    EXPECT_FALSE(u.outline().contains(outside)) << outside.x << "," << outside.y;
  }
}

TEST(Polygon, ALassoThatGoesRoundTwiceStillHoldsItsMiddle) {
  const Polygon twice(std::array<glm::dvec2, 6>{{{0, 0}, {4, 0}, {2, 4}, {0, 0}, {4, 0}, {2, 4}}});
  EXPECT_TRUE(twice.outline().contains({2, 1}));
}

TEST(Polygon, OneWithNoAreaHoldsOnlyItsLine) {
  const Polygon flat(std::array<glm::dvec2, 3>{{{0, 1}, {2, 1}, {4, 1}}});
  EXPECT_TRUE(flat.outline().contains({3, 1}));
  EXPECT_FALSE(flat.outline().contains({3, 1.1}));
}

}  // namespace

}  // namespace nearglow
