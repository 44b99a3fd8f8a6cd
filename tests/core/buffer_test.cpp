#include "core/buffer.h"

#include <gmock/gmock.h>

#include "core/error.h"
#include "core/page_recycling.h"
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

/// What a large Buffer starts with before it is marked with a 7. Fresh pages have 0.
int first_of_new_buffer(std::size_t bytes) {
  return std::exchange(Buffer<char>(bytes, "marks")[0], 7);
}

TEST(PageRecycling, HandsPagesOnOnlyWhileItLivesAndHasRoom) {
  constexpr std::size_t bytes = 8 << 20;
  for (const std::size_t room_bytes : {bytes, bytes - 1}) {
    const PageRecycling recycling(room_bytes);
    EXPECT_EQ(first_of_new_buffer(bytes), 0);
    EXPECT_EQ(first_of_new_buffer(bytes), room_bytes == bytes ? 7 : 0);
  }
  EXPECT_EQ(first_of_new_buffer(bytes), 0);
}

TEST(PageRecycling, SparePagesServeOnlyAboutTheirSize) {
  constexpr std::size_t bytes = 8 << 20;
  const PageRecycling recycling(10 * bytes);
  for (const std::size_t size : {bytes, 2 * bytes, bytes / 2}) {
    EXPECT_EQ(first_of_new_buffer(size), 0);
  }
  EXPECT_EQ(first_of_new_buffer(bytes + 1000), 7);
  EXPECT_EQ(first_of_new_buffer(bytes - 1000), 7);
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
