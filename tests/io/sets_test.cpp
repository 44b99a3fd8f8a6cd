// Several files, or a folder, as one set.
#include "tests/io/loading.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {
namespace {

class Sets : public testing::Test {
 protected:
  std::string put(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(std::filesystem::path(folder.path(name)).parent_path());
    return folder.write(name, bytes);
  }

  static Dataset read(const Paths& paths) {
    Progress progress;
    Dataset kept = load_dataset(paths, {}, progress);
    const Dataset on_disk = load_from_disk(paths);
    expect_same_cells(*on_disk.table, *kept.table);
    EXPECT_EQ(on_disk.notes, kept.notes);
    return kept;
  }
  Dataset read() const { return read(folder.path()); }
  std::string refusal() const {
    return error_of([&] { read(); });
  }

  /// In one call, across the files.
  static std::vector<Cell> column_of(const Dataset& dataset, const std::string& name) {
    const std::size_t column =
        std::ranges::find(dataset.table->names(), name) - dataset.table->names().begin();
    std::vector<Cell> cells(column < dataset.table->names().size() ? dataset.table->rows() : 0);
    if (!cells.empty()) dataset.table->read_cells({&column, 1}, 0, cells);
    return cells;
  }

  ScratchFolder folder;
};

TEST_F(Sets, AFolderGivesItsPointFilesInTheOrderOfTheirPaths) {
  put("b.csv.gz", gzip("x,y\n3,0\n4,0\n"));
  put("a/z.TSV", "Y\tX\n0\t2\n");
  put("d.csv", "");
  std::filesystem::create_symlink("a.csv", folder.path("link.csv"));
  put("a.csv", "x,y\n1,0\n");
  put("c.csv", "x,y\n");
  for (const char* other :
       {".d.csv", "_e.csv", ".f/g.csv", "_temporary/h.csv", "README.txt", "a.prj", "log.txt"}) {
    put(other, "x,y\n9,9\n");
  }
  std::filesystem::create_directory_symlink("..", folder.path("a/loop"));
  const Dataset set = read();
  EXPECT_EQ(rows_of(set), (Rows{{1, 0}, {2, 0}, {3, 0}, {4, 0}}));
  EXPECT_THAT(column_of(set, "file"),
              ElementsAre(Cell("a.csv"), Cell("a/z.TSV"), Cell("b.csv.gz"), Cell("b.csv.gz")));
  EXPECT_THAT(set.notes, ElementsAre(HasSubstr("passed over log.txt.")));
}

TEST_F(Sets, FilesKeepTheOrderInWhichTheyAreGivenAndOneFileGainsNoColumn) {
  const std::vector paths{put("change_b.txt", "x,y\n2,0\n"), put("a.txt", "x,y\n1,0\n")};
  EXPECT_THAT(column_of(read(Paths(paths)), "file"), ElementsAre(Cell("change_b.txt"), Cell("a.txt")));
  EXPECT_EQ(rows_of(read()), (Rows{{1, 0}, {2, 0}}));
  EXPECT_THAT(read(paths[0]).table->names(), ElementsAre("x", "y"));
}

TEST_F(Sets, KeyValueFoldersGiveColumnsAndATakenNameFollowsTheRuleForRow) {
  put("year=2023/city=S%C3%A3o%20Paulo/0.csv", "x,y,file,year\n1,0,own,1\n");
  put("year=2024/city=__HIVE_DEFAULT_PARTITION__/0.csv", "x,y,file,year\n2,0,own,1\n");
  const Dataset set = read();
  EXPECT_THAT(set.table->names(),
              ElementsAre("x", "y", "file", "year", "source_file", "source_year", "city"));
  EXPECT_THAT(column_of(set, "source_year"), ElementsAre(Cell("2023"), Cell("2024")));
  EXPECT_THAT(column_of(set, "city"), ElementsAre(Cell("São Paulo"), Cell()));
}

TEST_F(Sets, AColumnThatAFileLacksIsMissingAndTypesWiden) {
  const std::string axes = "element vertex 1\nproperty float x\nproperty float y\n";
  put("a.ply", ply("binary_little_endian", axes + "property int mass\nproperty int id\n",
                   packed<float>({1, 2}) + u32(7) + u32(8)));
  put("b.ply", ply("binary_little_endian", axes + "property float mass\n", packed<float>({3, 4, 0.5F})));
  EXPECT_THAT(column_of(read(), "mass"), ElementsAre(Cell(7.0), Cell(0.5)));
  EXPECT_THAT(column_of(read(), "id"), ElementsAre(Cell(std::int64_t{8}), Cell()));

  put("c.csv", "id,y,x\nnine,6,5\n");
  EXPECT_EQ(rows_of(read()), (Rows{{1, 2}, {3, 4}, {5, 6}}));
  EXPECT_THAT(column_of(read(), "id"), ElementsAre(Cell("8"), Cell(""), Cell("nine")));
}

TEST_F(Sets, TimesTakeTheFinestUnit) {
  const auto file = [](const std::string& type, std::int64_t ticks) {
    return npy("[('x', '<f8'), ('y', '<f8'), ('t', '" + type + "')]", "(1,)",
               packed<double>({0, 0}) + packed({ticks}));
  };
  put("a.npy", file("<M8[s]", 2));
  put("b.npy", file("<M8[ms]", 2500));
  std::vector<double> ticks(2);
  read().table->read_numbers(std::array<std::size_t, 1>{2}, 0, ticks);
  EXPECT_THAT(ticks, ElementsAre(2000, 2500));
  put("c.npy", file("<i8", 3));
  EXPECT_THAT(refusal(), HasSubstr(R"(c.npy: its column "t" does not hold the same kind of times)"));
}

TEST_F(Sets, UnnamedColumnsKeepTheirAxesAndColours) {
  put("a.xyz", "1 2 3 200 10 90\n4 5 6 15 220 40\n");
  put("b.xyz", "7 8 9 60 70 250\n");
  const Dataset set = read();
  EXPECT_EQ(rows_of(set), (Rows{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
  ASSERT_EQ(set.colors.size(), 3U);
  EXPECT_EQ(set.colors[2], color_from_rgb(60, 70, 250));
}

TEST_F(Sets, AFileWithEightBitColoursIsNotBlackBesideOneWithSixteen) {
  put("a.csv", "x,y,red,green,blue\n0,0,65535,0,256\n");
  put("b.csv", "x,y,red,green,blue\n0,0,200,10,90\n");
  const Dataset set = read();
  EXPECT_THAT(std::vector(set.colors.data(), set.colors.data() + set.colors.size()),
              ElementsAre(color_from_rgb(255, 0, 1), color_from_rgb(200, 10, 90)));
}

TEST_F(Sets, OneBadFileAmongManyIsNamed) {
  EXPECT_THAT(refusal(), HasSubstr("a folder with no point files"));
  for (int file = 0; file < 1000; ++file) {
    put(std::to_string(file) + ".csv", "x,y\n1,2\n");
  }
  EXPECT_EQ(read().table->rows(), 1000U);
  put("612.csv", "x,y\n1,2\n3,oops\n");
  EXPECT_THAT(read().notes, ElementsAre(HasSubstr("on line 3 of " + folder.path("612.csv"))));
  put("612.csv", "east,north\n1,2\n");
  EXPECT_THAT(refusal(), HasSubstr("612.csv has none of the axes"));
  put("612.csv", "x,y\n1,2\n");
  put("700.las", std::string("LASF\0\0", 6));
  EXPECT_THAT(refusal(), StartsWith(folder.path("700.las") + ": "));
}

}  // namespace
}  // namespace nearglow
