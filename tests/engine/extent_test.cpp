#include "core/extent.h"

#include "cpu/cpu_engine.h"
#include "tests/support/cloud.h"
#include "tests/support/engines.h"

namespace nearglow {
namespace {

Overview overview_of(const Cloud& cloud) {
  Bounds all;
  for (Row row = 0; row < cloud.positions().count; ++row) {
    all.add(point_at(cloud.positions(), row));
  }
  return survey(*make_cpu_engine()->load(cloud.positions()), all);
}

constexpr Layout layout{NumberType::float64, 2};

TEST(Overview, WithNoStraysTheBulkIsEverything) {
  const Overview overview = overview_of(Cloud(100'000, layout));
  EXPECT_EQ(overview.bulk.min, overview.all.min);
  EXPECT_EQ(overview.bulk.max, overview.all.max);
  EXPECT_LT(overview.clumping, 2);
}

TEST(Overview, StraysAndNoDataValuesAreLeftOutOfTheBulk) {
  for (const auto& [count, every] : {std::pair<Row, Row>{10, 10}, {100'000, 5000}, {100'000, 12}}) {
    Cloud cloud(count, layout);
    for (Row row = 0; row < count; row += every) {
      cloud.set(row, {-9999, 2.3, 0});
    }
    const Overview overview = overview_of(cloud);
    EXPECT_GE(overview.bulk.min.x, 1) << count;
    EXPECT_LE(overview.bulk.max.y, 2) << count;
    EXPECT_GT(overview.bulk.half_size().x, 0.2) << count;
  }
}

TEST(Overview, ASecondClusterIsNoStray) {
  Cloud cloud(1000, layout);
  for (Row row = 0; row < 200; ++row) {
    cloud.set(row, point_at(cloud.positions(), row) + 500.0);
  }
  const Overview overview = overview_of(cloud);
  EXPECT_GT(overview.bulk.max.x, 500);
  EXPECT_GT(overview.clumping, 1000);
}

}  // namespace
}  // namespace nearglow
