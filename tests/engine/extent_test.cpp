#include "core/extent.h"

#include "cpu/cpu_engine.h"
#include "tests/support/cloud.h"
#include "tests/support/engines.h"

namespace nearglow {
namespace {

Extent extent_of(const TestCloud& cloud) {
  Bounds all;
  for (Row row = 0; row < cloud.positions().count; ++row) {
    all.add(point_at(cloud.positions(), row));
  }
  return measure_extent(*make_cpu_engine()->load(cloud.positions()), all);
}

constexpr Layout flat_float64{NumberType::float64, 2};

TEST(Extent, WithNoStraysTheBulkIsEverything) {
  const Extent extent = extent_of(TestCloud(100'000, flat_float64));
  EXPECT_EQ(extent.robust_bounds.min, extent.all.min);
  EXPECT_EQ(extent.robust_bounds.max, extent.all.max);
  EXPECT_LT(extent.clumping, 2);
}

TEST(Extent, StraysAndNoDataValuesAreLeftOutOfTheBulk) {
  for (const auto& [count, every] : {std::pair<Row, Row>{10, 10}, {100'000, 5000}, {100'000, 12}}) {
    TestCloud cloud(count, flat_float64);
    for (Row row = 0; row < count; row += every) {
      cloud.set(row, {-9999, 2.3, 0});
    }
    const Extent extent = extent_of(cloud);
    EXPECT_GE(extent.robust_bounds.min.x, 1) << count;
    EXPECT_LE(extent.robust_bounds.max.y, 2) << count;
    EXPECT_GT(extent.robust_bounds.half_size().x, 0.2) << count;
  }
}

TEST(Extent, ASecondClusterIsNoStray) {
  TestCloud cloud(1000, flat_float64);
  for (Row row = 0; row < 200; ++row) {
    cloud.set(row, point_at(cloud.positions(), row) + 500.0);
  }
  const Extent extent = extent_of(cloud);
  EXPECT_GT(extent.robust_bounds.max.x, 500);
  EXPECT_GT(extent.clumping, 1000);
}

}  // namespace
}  // namespace nearglow
