// How rows are divided among ranks. None of it needs MPI.

#include <gmock/gmock.h>

#include "core/shards.h"
#include "io/sets/sharing.h"

namespace nearglow {
namespace {

using testing::ElementsAre;

TEST(Shares, AreEvenAndEmptyOnesComeLast) {
  EXPECT_THAT(even_starts(10, 4), ElementsAre(0, 3, 6, 8, 10));
  EXPECT_THAT(even_starts(2, 4), ElementsAre(0, 1, 2, 2, 2));
  EXPECT_EQ(even_starts(UINT64_MAX, 128).back(), UINT64_MAX);
}

TEST(Shares, AreWholeFilesWhereThatIsNearlyEven) {
  EXPECT_THAT(share_starts(std::vector<Row>{950, 0, 1100, 950}, 3), ElementsAre(0, 950, 2050, 3000));
}

TEST(Shares, CutFilesThatWouldLeaveThemUneven) {
  EXPECT_THAT(share_starts(std::vector<Row>{100, 2800, 100}, 3), ElementsAre(0, 1000, 2000, 3000));
  EXPECT_THAT(share_starts(std::vector<Row>{0}, 2), ElementsAre(0, 0, 0));
}

TEST(Shares, AreCountedByOneRankUnlessAFileIsLarge) {
  EXPECT_THAT(first_readers(std::vector<std::uint64_t>{10, 11, 9, 10}, 2), ElementsAre(0, 0, 1, 1));
  EXPECT_THAT(first_readers(std::vector<std::uint64_t>{1, 100, 1}, 2), ElementsAre(0, std::nullopt, 1));
  EXPECT_THAT(first_readers(std::vector<std::uint64_t>{5}, 1), ElementsAre(std::nullopt));
}

}  // namespace
}  // namespace nearglow
