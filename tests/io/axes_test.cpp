#include <algorithm>

#include "tests/io/loading.h"

namespace nearglow {
namespace {

/// A file with this header and fractions in every column.
std::string file_with(const std::string& header) {
  const auto separators = static_cast<std::size_t>(std::count(header.begin(), header.end(), ','));
  return header + '\n' + repeat(repeat("0.5,", separators) + "0.5\n", 2);
}

std::string axes_of(const std::string& text, const LoadOptions& options = {}) {
  const Dataset dataset = load(text, options);
  std::string names;
  for (const std::size_t column : dataset.axes) {
    names += (names.empty() ? "" : ",") + dataset.table->names()[column];
  }
  return names;
}

void expect_axes(const std::string& header, const std::string& axes, bool is_guess) {
  EXPECT_EQ(axes_of(file_with(header)), axes);
  EXPECT_EQ(notes_of(file_with(header)).find("--x") != std::string::npos, is_guess) << header;
}

TEST(Axes, WholeNamesAreFoundInAnyCaseAndOrder) {
  expect_axes("Z,a,Y,X", "X,Y,Z", false);
  expect_axes("a,LAT,Lng", "Lng,LAT", false);
  expect_axes("Latitude (°N),Longitude (°E)", "Longitude (°E),Latitude (°N)", false);
  expect_axes("Northing,Easting", "Easting,Northing", false);
  expect_axes("mag,DEC,RA", "RA,DEC", false);
}

TEST(Axes, PlainLettersWinOverOtherNames) {
  expect_axes("ra,dec,lon,lat,UMAP_1,UMAP_2,vx,vy,x,y", "x,y", false);
  expect_axes("X,x,y", "x,y", false);
}

TEST(Axes, NumberedSeriesAreFound) {
  expect_axes("n,UMAP_2,UMAP_1", "UMAP_1,UMAP_2", false);
  expect_axes("n,tSNE1,tSNE2,tSNE3", "tSNE1,tSNE2,tSNE3", false);
  expect_axes("PC1,PC2,X_umap0,X_umap1", "X_umap0,X_umap1", true);
  expect_axes("id1,id2,V1,V2", "V1,V2", true);
}

TEST(Axes, WordsInsideLongerNamesAreAGuess) {
  expect_axes("fare,pickup_lat,dropoff_lat,pickup_lon,dropoff_lon", "pickup_lon,pickup_lat", true);
  expect_axes("n,decimalLatitude,decimalLongitude", "decimalLongitude,decimalLatitude", true);
  expect_axes("max,day,ycoord,xcoord", "xcoord,ycoord", true);
  expect_axes("a,b,plateau,colony", "a,b", true);
}

TEST(Axes, NamedColumnsWithoutNumbersArePassedOver) {
  EXPECT_EQ(axes_of("x,y,z\n1,2,\n3,4,\n"), "x,y");
  EXPECT_EQ(axes_of("x,y,lat,lon\n,,1,2\n"), "lon,lat");
  EXPECT_EQ(axes_of("x,y,z\n" + repeat("1,2,\n", 9000) + "1,2,3\n"), "x,y,z");
}

TEST(Axes, AnIndexOrIdIsNeverTaken) {
  expect_axes(",siteID,zip_code,weight,height", "weight,height", true);
  EXPECT_EQ(axes_of("n,a,b\n7,0.5,2\n8,3,9\n9,1,1\n"), "a,b");
  EXPECT_EQ(axes_of("0,0.5,2\n1,3,9\n2,1,1\n"), "1,2");
  EXPECT_EQ(rows_of(",0,1,2\n0,1.5,2.5,3.5\n"), (Rows{{1.5, 2.5, 3.5}}));
  EXPECT_THAT(refusal_of(file_with("id,weight")), HasSubstr("besides an index or ID"));
}

TEST(Axes, NamelessColumnsGiveTheFirstThreeUpToSixteen) {
  EXPECT_EQ(notes_of("5 6 7\n"), "");
  EXPECT_EQ(axes_of(repeat("5 ", 16)), "0,1,2");
  EXPECT_THAT(notes_of(repeat("5 ", 16)), HasSubstr(R"("0", "1" and "2" for x, y and z)"));
  EXPECT_THAT(refusal_of(repeat("5 ", 17)), AllOf(HasSubstr("17 columns"), HasSubstr("--x")));
  EXPECT_EQ(axes_of(repeat("5 ", 17), {.axes = {"16", "3"}}), "16,3");
}

TEST(Axes, FlagsTakeAnExactNameThenALooseOneThenANumber) {
  const std::string text = file_with("A,a,b,0");
  EXPECT_EQ(axes_of(text, {.axes = {"a", " B ", "0"}}), "a,b,0");
  EXPECT_EQ(axes_of(text, {.axes = {"2", "1"}}), "b,a");
  EXPECT_EQ(refusal_of(text, {.axes = {"a", "4"}}), "sample: no column \"4\". Its columns are: A, a, b, 0");
}

TEST(Axes, MessagesShowAFilesTextEscapedAndShortened) {
  const std::string message =
      refusal_of(file_with("a\x1b[2J," + std::string(5000, 'b')), {.axes = {"x", "y"}});
  EXPECT_THAT(message, HasSubstr("a\\x1b[2J"));
  EXPECT_LT(message.size(), 200);
}

}  // namespace
}  // namespace nearglow
