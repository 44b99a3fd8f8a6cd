#include <fmt/core.h>

#include <cmath>

#include "io/binary_table.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

using namespace std::string_literals;

template <class Number>
void expect_type(char kind, Number a, Number b) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const std::string type = fmt::format("'{}{}{}'", order == std::endian::big ? '>' : '<', kind, sizeof a);
    EXPECT_EQ(rows_of(npy(type, "(1, 2)", packed({a, b}, order))),
              (Rows{{static_cast<double>(a), static_cast<double>(b)}}))
        << type;
  }
}

TEST(Npy, EveryNumberTypeIsReadInBothByteOrders) {
  expect_type<bool>('b', true, false);
  expect_type<std::int8_t>('i', -100, 7);
  expect_type<std::int16_t>('i', -30'000, 7);
  expect_type<std::int32_t>('i', -16'777'217, 7);
  expect_type<std::int64_t>('i', -5'000'000'001, 7);
  expect_type<std::uint8_t>('u', 200, 7);
  expect_type<std::uint16_t>('u', 60'000, 7);
  expect_type<std::uint32_t>('u', 4'000'000'001, 7);
  expect_type<std::uint64_t>('u', 1ULL << 63, 7);
  expect_type<float>('f', 0.1F, -7);
  expect_type<double>('f', 0.1, 1e300);
  expect_type<long double>('f', 0.1L, -7);
}

TEST(Npy, HalfFloatsIncludeSubnormalsAndInfinity) {
  EXPECT_EQ(
      rows_of(npy("'<f2'", "(3, 2)", packed<std::uint16_t>({0x3C00, 0xC100, 0x0001, 0x7BFF, 0x7C00, 0}))),
      (Rows{{1, -2.5}, {0x1p-24, 65504}, {}}));
}

TEST(Npy, AComplexNumberIsAPoint) {
  EXPECT_EQ(rows_of(npy("'<c8'", "(2,)", packed<float>({5, 2, 3, 4}))), (Rows{{5, 2}, {3, 4}}));
}

TEST(Npy, EveryOrderShapeAndVersionIsRead) {
  const std::string data = packed<float>({1, 2, 3, 4, 5, 6});
  EXPECT_EQ(rows_of(npy("'<f4'", "(2, 3)", data, false, 2)), (Rows{{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(rows_of(npy("'<f4'", "(2L, 3L)", data, true, 3)), (Rows{{1, 3, 5}, {2, 4, 6}}));
  EXPECT_EQ(rows_of(npy("'<f4'", "(1, 3, 2)", data)), (Rows{{1, 2}, {3, 4}, {5, 6}}));
}

TEST(Npy, StructuredItemsGiveAColumnForEachValue) {
  const std::string type =
      "[(('Title', 'id'), '>i8'), ('', '|V3'), ('pos', '<f4', (2,)), "
      "('tag', [('a', '|S4'), ('\\xe9', '<U2')])]";
  const std::string item = packed<std::int64_t>({(1LL << 60) + 1}, std::endian::big) + "pad" +
                           packed<float>({1.5, 2}) + "ab\0\0"s + packed<char32_t>({U'東', 0});
  const Dataset dataset = load(npy(type, "(2,)", item + item));
  EXPECT_THAT(dataset.table->names(), ElementsAre("id", "pos_0", "pos_1", "tag.a", "tag.é"));
  EXPECT_EQ(dataset.table->record(1),
            (std::vector<Cell>{(std::int64_t{1} << 60) + 1, 1.5F, 2.0F, "ab", "東"}));
  EXPECT_EQ(rows_of(dataset), (Rows{{1.5, 2}, {1.5, 2}}));
}

TEST(Npy, ARowWithoutAPositionIsNotedByNumber) {
  EXPECT_THAT(notes_of(npy("'<f4'", "(2, 2)", packed<float>({1, 2, 3, NAN}))), HasSubstr("it is row 1"));
}

TEST(Npy, BadHeadersAreRefusedWithTheirCause) {
  EXPECT_THAT(refusal_of(npy("'|O'", "(2, 2)", "")), HasSubstr("pickled"));
  EXPECT_THAT(refusal_of(npy("[('x', '<f4'), ('o', '|O')]", "(2,)", "")), HasSubstr("pickled"));
  EXPECT_THAT(refusal_of(npy("'<f3'", "(2, 2)", "")), HasSubstr("unknown type \"<f3\""));
  EXPECT_THAT(refusal_of(npy("'<f4'", "(-1, 2)", "")), HasSubstr("\"-1\" where a size belongs"));
  EXPECT_THAT(refusal_of(npy("'<f4'", "(0, 2)", "")), HasSubstr("no rows"));
  EXPECT_THAT(refusal_of(npy("'<f4'", "(1,)", "1234")), HasSubstr("1 column"));
  EXPECT_THAT(refusal_of(npy("'<f4'", "(1, 2)", "", false, 4)), HasSubstr("version 4"));
  EXPECT_THAT(refusal_of(npy(repeat("[", 5000), "(1,)", "")), HasSubstr("nested"));
}

TEST(Npy, HugeCountsAreRefusedBeforeAllocating) {
  EXPECT_THAT(refusal_of(npy("'<f4'", "(1099511627776, 2)", "")),
              HasSubstr("promises 1,099,511,627,776 rows"));
  EXPECT_THAT(refusal_of(npy("'<f4'", "(4611686018427387904, 4)", "")), HasSubstr("more data than any file"));
  EXPECT_THAT(refusal_of(npy("[('a', '<f4', (1000000000,))]", "(1,)", "")),
              HasSubstr("the limit is 100,000"));
}

TEST(Npy, AFileCutAnywhereIsRefused) {
  expect_every_cut_refused(npy("'<f4'", "(2, 2)", packed<float>({1, 2, 3, 4})));
}

BinaryTable scaled_table(Row rows) {
  const std::string data = packed<std::int16_t>({9, -4, 9, 6});
  Buffer<char> bytes(data.size(), "a table");
  data.copy(bytes.data(), data.size());
  return {bytes_in_memory(std::move(bytes)),
          {{"x", {BinaryType::Kind::signed_integer, 2}, 2, 4, Scaling{0.5, 100}}},
          rows};
}

TEST(BinaryTable, ScalingAppliesToCellsAndNumbers) {
  const BinaryTable table = scaled_table(2);
  std::vector<double> numbers(2);
  table.read_numbers(std::vector<std::size_t>{0}, 0, numbers);
  EXPECT_THAT(numbers, ElementsAre(98, 103));
  EXPECT_EQ(table.record(1), std::vector<Cell>{103.0});
}

TEST(BinaryTable, AColumnPastTheEndIsRefused) {
  EXPECT_EQ(error_of([] { scaled_table(3); }), "it ends within column \"x\"");
}

}  // namespace
}  // namespace nearglow
