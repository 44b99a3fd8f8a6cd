#include "tests/io/container_builders.h"
#include "tests/io/loading.h"

namespace nearglow {
namespace {

class Npz : public testing::Test {
 protected:
  using enum ZipEntry::Method;

  void SetUp() override {
    if (!NEARGLOW_HAS_NPZ) GTEST_SKIP() << "this build has no libzip";
  }

  const std::string points = npy("'<f4'", "(2, 3)", packed<float>({1, 2, 3, 4, 5, 6}));
  const std::string labels = npy("'|S2'", "(2,)", "abcd");
};

TEST_F(Npz, SiblingsAreColumnsHoweverTheyArePacked) {
  for (const ZipEntry::Method method : {stored, deflated, lzma}) {
    for (const bool is_zip64 : {false, true}) {
      const Dataset arrays = load(zip(
          {{"label.npy", labels, deflated},
           {"points.npy", points, method},
           {"normals", npy("'>i2'", "(2, 2)", packed<std::int16_t>({1, 2, 3, 4}, std::endian::big), true)}},
          is_zip64));
      EXPECT_EQ(arrays.format, "NPZ");
      EXPECT_EQ(rows_of(arrays), (Rows{{1, 2, 3}, {4, 5, 6}}));
      EXPECT_EQ(cell_named(arrays, 1, "label"), Cell("cd"));
      EXPECT_EQ(cell_named(arrays, 0, "normals[1]"), Cell(std::int64_t{3}));
    }
  }
  EXPECT_EQ(rows_of(gzip(zip({{"arr_0.npy", points}}))).size(), 2);
}

TEST_F(Npz, GridsInEitherOrderKeepTheirRowsTogether) {
  const std::string file = zip({{"x.npy", npy("'|u1'", "(2, 3)", packed<char>({1, 2, 3, 4, 5, 6}))},
                                {"y.npy", npy("'|u1'", "(2, 3)", packed<char>({1, 4, 2, 5, 3, 6}), true)}});
  EXPECT_EQ(rows_of(file), (Rows{{1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}, {6, 6}}));
}

TEST_F(Npz, ANoteSaysWhichArrayWasTakenAndDatasetChoosesAnother) {
  const std::string file =
      zip({{"other.npy", npy("'<f8'", "(1, 2)", packed({7.0, 8.0}))}, {"points.npy", points}});
  EXPECT_THAT(notes_of(file), AllOf(HasSubstr("took the dataset \"points\""), HasSubstr("other")));
  EXPECT_EQ(rows_of(file, {.dataset = "other"}), (Rows{{7, 8}}));
}

TEST_F(Npz, TwoLongRowsAreTheAxes) {
  const std::string file =
      zip({{"points.npy", npy("'|u1'", "(2, 20)", repeat("\1", 20) + repeat("\2", 20))}});
  EXPECT_EQ(rows_of(file), Rows(20, {1, 2}));
  EXPECT_THAT(notes_of(file), HasSubstr("last dimension"));
}

TEST_F(Npz, PickledObjectsAreLeftOut) {
  const ZipEntry pickled{"meta.npy", npy("'|O'", "(2,)", "\x80\x04")};
  EXPECT_THAT(notes_of(zip({pickled, {"points.npy", points}})),
              AllOf(HasSubstr("pickled"), HasSubstr("meta")));
  EXPECT_THAT(refusal_of(zip({pickled})), HasSubstr("pickled"));
}

TEST_F(Npz, DamageIsRefused) {
  const std::string file = zip({{"points.npy", points, deflated}, {"label.npy", labels}});
  expect_every_cut_refused(file);
  expect_damage_survived(file, 3);
  EXPECT_THAT(refusal_of(zip({{"points.npy", points.substr(0, points.size() - 1)}})),
              HasSubstr("its member \"points.npy\": it is cut short"));
  const std::size_t entry = file.find("PK\1\2");
  EXPECT_THAT(refusal_of(std::string(file).replace(entry + 16, 4, u32(1))), HasSubstr("checksum"));
  EXPECT_THAT(refusal_of(std::string(file).replace(entry + 24, 4, u32(4'000'000'000))),
              HasSubstr("would unpack to"));
}

TEST_F(Npz, OtherArchivesAreRefusedByName) {
  const std::vector<std::pair<std::string, std::string>> members{
      {"xl/workbook.xml", "xlsx"},   {"META-INF/manifest.xml", "ods"}, {"doc.kml", "KMZ"},
      {"model/data.pkl", "PyTorch"}, {"wells.shp", "shapefile"},       {"wells.CSV", "unzip -p"},
      {"notes", "no NumPy"}};
  for (const auto& [member, kind] : members) {
    EXPECT_THAT(refusal_of(zip({{member, "1,2\n"}})), HasSubstr(kind));
  }
  EXPECT_THAT(refusal_of(zip({{"data.npy", points}, {"format.npy", labels}, {"shape.npy", labels}})),
              HasSubstr("sparse"));
}

}  // namespace
}  // namespace nearglow
