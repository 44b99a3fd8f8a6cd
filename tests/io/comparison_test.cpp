#include <limits>

#include "dataset/filter.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

std::vector<Row> rows_matching(const Dataset& dataset, std::string_view filter) {
  Progress progress;
  const Table& table = *dataset.table;
  return rows_where(table, parse_condition(filter, table), ProgressRange(progress)).list(0, table.rows());
}

template <class... Numbers>
std::string record_of(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

TEST(Comparison, EveryPairOfEdgeValuesIsOrderedExactly) {
  const std::vector<std::string> ascending{"-1e300",
                                           "-9223372036854775808",
                                           "-9223372036854775807",
                                           "-9007199254740993",
                                           "-9007199254740992.0",
                                           "-1",
                                           "-0.5",
                                           "0",
                                           "0.5",
                                           "9007199254740991",
                                           "9007199254740992",
                                           "9007199254740993",
                                           "9007199254740994.0",
                                           "9223372036854775807",
                                           "9223372036854775808.0",
                                           "9223372036854775809",
                                           "18446744073709551614",
                                           "18446744073709551615",
                                           "18446744073709551616.0",
                                           "1e300"};
  std::string file = "x,y,n\n";
  for (const std::string& number : ascending) {
    file += "1,2," + number + '\n';
  }
  const Dataset dataset = load(file);
  for (Row row = 0; row < ascending.size(); ++row) {
    EXPECT_THAT(rows_matching(dataset, "n == " + ascending[row]), ElementsAre(row));
    EXPECT_EQ(rows_matching(dataset, "n < " + ascending[row]).size(), row);
    EXPECT_EQ(rows_matching(dataset, "n > " + ascending[row]).size(), ascending.size() - 1 - row);
  }
}

TEST(Comparison, ColumnsOfDifferentTypesCompareExactly) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::string records =
      record_of(std::int64_t{(1LL << 53) + 1}, std::uint64_t{(1ULL << 53) + 1}, 0x1p53, 0x1p53F) +
      record_of(INT64_MAX, std::uint64_t{1ULL << 63}, 0x1p63, 0.5F) +
      record_of(std::int64_t{-1}, UINT64_MAX, 0x1p64, 0.5F) +
      record_of(INT64_MIN, std::uint64_t{0}, -0x1p63, 0.5F) +
      record_of(INT64_MAX, UINT64_MAX, infinity, 0.5F) +
      record_of(std::int64_t{0}, std::uint64_t{0}, std::numeric_limits<double>::quiet_NaN(), 0.5F);
  const Dataset dataset =
      load(npy("[('i', '<i8'), ('u', '<u8'), ('d', '<f8'), ('f', '<f4')]", "(6,)", records));
  EXPECT_THAT(rows_matching(dataset, "i == u"), ElementsAre(0, 5));
  EXPECT_THAT(rows_matching(dataset, "i < u"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(rows_matching(dataset, "i == d"), ElementsAre(3));
  EXPECT_THAT(rows_matching(dataset, "i != d"), ElementsAre(0, 1, 2, 4));
  EXPECT_THAT(rows_matching(dataset, "u == d"), ElementsAre(1));
  EXPECT_THAT(rows_matching(dataset, "u < d"), ElementsAre(2, 4));
  EXPECT_THAT(rows_matching(dataset, "d == d"), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(rows_matching(dataset, "d > 18446744073709551615"), ElementsAre(2, 4));
  EXPECT_THAT(rows_matching(dataset, "f == d"), ElementsAre(0));
  EXPECT_THAT(rows_matching(dataset, "f == 9007199254740992"), ElementsAre(0));
}

}  // namespace
}  // namespace nearglow
