#include "core/text.h"

#include <gtest/gtest.h>

namespace nearglow {
namespace {

TEST(Text, CountsAreReadAsPeopleTypeThem) {
  for (const char* text : {"2500000", "2,500,000", "2 500 000", "2_500_000", "2.5M", " 2.5 m ", "2500k",
                           "2.5e6", ".0025B", "0.0025G"}) {
    EXPECT_EQ(parse_count(text), 2'500'000U) << text;
  }
  EXPECT_EQ(parse_count("0"), 0U);
  EXPECT_EQ(parse_count("18446744073709551615"), UINT64_MAX);
}

TEST(Text, WhatIsNotAWholeCountIsRefused) {
  for (const char* text :
       {"", "M", ".", "-5", "2.5", "2,5M", "1.0001k", "5x", "1e30", "18446744073709551616"}) {
    EXPECT_EQ(parse_count(text), std::nullopt) << text;
  }
}

TEST(Text, CountsAndSizesAreGrouped) {
  EXPECT_EQ(counted(1, "point"), "1 point");
  EXPECT_EQ(counted(999, "row"), "999 rows");
  EXPECT_EQ(counted(1'234'567, "row"), "1,234,567 rows");
  EXPECT_EQ(format_bytes(12), "12 bytes");
  EXPECT_EQ(format_bytes(999'900), "1 MB");
  EXPECT_EQ(format_bytes(12.5e9), "12.5 GB");
  EXPECT_EQ(format_seconds(12.34e-6), "12.3 µs");
  EXPECT_EQ(format_seconds(999.9e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(150), "150 s");
}

TEST(Text, SplittingTrimsPartsAndKeepsEmptyOnes) {
  using Parts = std::vector<std::string>;
  EXPECT_EQ(split(" a b ,\t;c\n,", ",;"), (Parts{"a b", "", "c", ""}));
  EXPECT_EQ(split("", ","), Parts{""});
  EXPECT_EQ(split(" 1,2 ", ""), Parts{"1,2"});
}

TEST(Text, APrefixSplitsNoCharacter) {
  EXPECT_EQ(first_bytes("aü🙂", 0), "");
  EXPECT_EQ(first_bytes("aü🙂", 2), "a");
  EXPECT_EQ(first_bytes("aü🙂", 3), "aü");
  EXPECT_EQ(first_bytes("aü🙂", 6), "aü");
  EXPECT_EQ(first_bytes("aü🙂", 7), "aü🙂");
  EXPECT_EQ(first_bytes("", 7), "");
  EXPECT_EQ(first_bytes("\x80\x80\x80", 2), "\x80\x80");
  const std::string start(39, 'a');
  EXPECT_EQ(excerpt(start + "b"), '"' + start + "b\"");
  EXPECT_EQ(excerpt(start + "ü"), '"' + start + "...\"");
}

TEST(Text, ControlCharactersAndStrayBytesAreEscaped) {
  EXPECT_EQ(printable("a\x1b[2J\n\t\x7f"), R"(a\x1b[2J\n\t\x7f)");
  EXPECT_EQ(printable("\xc2\x9b"), R"(\u009b)");
  EXPECT_EQ(printable("K\xf6ln \xc0\xaf \xe6\x9d"), R"(K\xf6ln \xc0\xaf \xe6\x9d)");
  EXPECT_EQ(printable("Zürich 東京 100% ##a 🙂"), "Zürich 東京 100% ##a 🙂");
}

}  // namespace
}  // namespace nearglow
