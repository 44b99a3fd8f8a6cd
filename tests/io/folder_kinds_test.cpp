// Which files of a folder are its points, when it holds several kinds.
#include "tests/io/container_builders.h"
#include "tests/io/loading.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {
namespace {

TEST(FolderKinds, TablesComeBeforeScansAndThoseBeforeShapesAndJson) {
  const ScratchFolder folder;
  const auto rows_after = [&](const std::string& name, const std::string& bytes) {
    folder.write(name, bytes);
    return rows_of(load_from_disk(folder.path()));
  };
  EXPECT_EQ(rows_after("metadata.json", R"([{"x":1,"y":1}])"), (Rows{{1, 1}}));
  EXPECT_EQ(rows_after("footprint.geojson", R"({"type":"Point","coordinates":[2,2]})"), (Rows{{2, 2}}));
  EXPECT_EQ(rows_after("notes.txt", "Scanned on Monday.\n"), (Rows{{2, 2}}));
  EXPECT_EQ(rows_after("scan.ptx",
                       "1\n1\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n3 3 3 1\n"),
            (Rows{{3, 3, 3}}));
  EXPECT_EQ(rows_after("notes.txt", "4 4\n"), (Rows{{4, 4}}));
  folder.write("arrays.npz", zip({{"xy.npy", npy("'|u1'", "(1, 2)", "ab")}}));
  folder.write("budget.xlsx", zip({{"xl/workbook.xml", ""}}));
  folder.write("image", fits_start());
  EXPECT_EQ(rows_after("tile.csv", "5,5\n"), (Rows{{5, 5}}));
  EXPECT_THAT(load_from_disk(folder.path()).notes,
              ElementsAre(AllOf(HasSubstr("arrays.npz"), HasSubstr("footprint.geojson"))));
}

TEST(FolderKinds, AZarrStoreIsRefusedByName) {
  const ScratchFolder folder;
  folder.write("zarr.json", R"({"zarr_format":3})");
  EXPECT_THAT(error_of([&] { load_from_disk(folder.path()); }), HasSubstr("a Zarr store"));
}

}  // namespace
}  // namespace nearglow
