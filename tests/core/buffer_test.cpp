#include "core/buffer.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "core/point_array.h"

namespace nearglow {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Buffer, HoldsSmallAndLargeArrays) {
  for (const std::size_t count : {1, 3'000'000}) {
    Buffer<int> buffer(count, "numbers");
    buffer[count - 1] = 7;
    const Buffer<int> moved = std::move(buffer);
    EXPECT_EQ(moved.size(), count);
    EXPECT_EQ(moved.span().back(), 7);
  }
}

TEST(Buffer, TooMuchIsRefusedWithItsSize) {
  EXPECT_THAT([] { return PointArray(1'000'000'000'000'000, 2, NumberType::float32); },
              ThrowsMessage<OutOfMemory>(HasSubstr("1,000,000,000,000,000 points would take 8 PB")));
}

TEST(Buffer, ASizeThatOverflowsIsRefused) {
  EXPECT_THROW(PointArray(Row{1} << 61, 2, NumberType::float32), OutOfMemory);
}

}  // namespace
}  // namespace nearglow
