// Tables that leave their file on disk. Besides these, load() sends every reader's cases down both paths.
#include <fmt/core.h>

#include <functional>
#include <map>

#include "dataset/cells.h"
#include "io/fingerprint.h"
#include "io/little_endian.h"
#include "io/stored_column.h"
#include "tests/io/exporting.h"

namespace nearglow {
namespace {

namespace fs = std::filesystem;

/// Enough for several reads, batches and chunks in each format.
constexpr int long_rows = 70'000;

std::string long_lines(const char* format) {
  std::string text;
  for (int row = 0; row < long_rows; ++row) {
    text += fmt::format(fmt::runtime(format), row, row % 977);
  }
  return text;
}

std::string long_floats() {
  std::vector<float> numbers(std::size_t{4} * long_rows);
  std::iota(numbers.begin(), numbers.end(), 0.F);
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float)};
}

std::string long_csv() {
  return "x,y,note\r\n" + long_lines("{0},{1}.5,\"two\r\nlines, {0}\"\r\n");
}

std::string long_pcd(const std::string& encoding, const std::string& data) {
  return pcd("FIELDS x y z w\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\n", long_rows, encoding, data);
}

std::string long_ply(const std::string& format, const std::string& data) {
  return ply(format,
             fmt::format("element vertex {}\nproperty int x\nproperty list uchar int near\nproperty int y\n",
                         long_rows),
             data);
}

std::string ragged_records() {
  std::string records;
  for (int row = 0; row < long_rows; ++row) {
    records += u32(row) + static_cast<char>(row % 5) + repeat(u32(7), row % 5) + u32(row % 977);
  }
  return records;
}

std::string utf16_of(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char letter : ascii) {
    wide += {letter, '\0'};
  }
  return wide;
}

[[maybe_unused]] std::string long_parquet() {
  const ScratchFolder folder;
  Progress progress;
  export_rows(load_in_memory(long_csv()).records(), RowSet::all_of(long_rows), folder.path("long.parquet"),
              {}, progress);
  return (std::ostringstream() << std::ifstream(folder.path("long.parquet"), std::ios::binary).rdbuf()).str();
}

struct LongFile {
  std::string name;
  std::function<std::string()> make;
  bool is_copied = false;  ///< It is read from a scratch file, which no change reaches.
};

std::vector<LongFile> long_files() {
  const std::string shape = fmt::format("({}, 4)", long_rows);
  return {
    {"Las", [] { return las(las_strip(3, long_rows)); }},
#if NEARGLOW_HAS_LAZ
        {"Laz", [] { return laz(las_strip(3, long_rows), 5000); }},
        {"LayeredLaz", [] { return laz(las_strip(7, long_rows), 5000); }},
#endif
#if NEARGLOW_HAS_ARROW
        {"Parquet", long_parquet},
#endif
        {"Npy", [=] { return npy("'<f4'", shape, long_floats()); }},
        {"NpyByColumn", [=] { return npy("'<f4'", shape, long_floats(), true); }},
        {"Pcd", [] { return long_pcd("binary", long_floats()); }},
        {"TextPcd", [] { return long_pcd("ascii", long_lines("{0} {1} 0.25 {0}\r\n")); }}, {"Csv", long_csv},
        {"PackedPcd", [] { return long_pcd("binary_compressed", pcd_lzf(long_floats())); }, true},
        {"RaggedPly", [] { return long_ply("binary_little_endian", ragged_records()); }, true},
        {"RaggedTextPly", [] { return long_ply("ascii", "1 0 1\n" + long_lines("{0} 2 100 200 {1}\n")); },
         true},
        {"Gzip", [] { return gzip(long_csv()); }, true}, {"Utf16", [] { return utf16_of(long_csv()); }, true},
  };
}

class OnDisk : public Export {
 protected:
  Dataset open_with(const Paths& paths, std::uint64_t most_bytes_kept) {
    return load_dataset(paths, {.most_bytes_kept = most_bytes_kept}, progress);
  }
};

class EachFormatOnDisk : public OnDisk, public testing::WithParamInterface<LongFile> {
 protected:
  const std::string bytes = GetParam().make();
  const std::string path = folder.write("long", bytes);
};

TEST_P(EachFormatOnDisk, HasTheCellsAndExportsOfTheFileInMemory) {
  const Dataset kept = load_in_memory(bytes);
  const Dataset on_disk = load_from_disk(path);
  EXPECT_FALSE(kept.table->is_on_disk());
  ASSERT_TRUE(on_disk.table->is_on_disk());
  expect_same_cells(*on_disk.table, *kept.table);
  for (const Row row : {69'999, 40'000, 5000, 4999, 0}) {
    EXPECT_EQ(on_disk.table->record(row), kept.table->record(row));
  }
  const std::vector<std::size_t> columns{1, 0};
  EXPECT_EQ(cells_in(*on_disk.table, columns, sample_rows(*kept.table)),
            cells_in(*kept.table, columns, sample_rows(*kept.table)));
  const std::vector<Row> rows = stratified_rows(long_rows, 100, 20);
  for (const char* name : {"out.csv", "out.ply", "out.las"}) {
    EXPECT_TRUE(save(on_disk, name, rows) == save(kept, name, rows)) << name;
  }
}

TEST_P(EachFormatOnDisk, ItsUnitsCoverItAndItsQuickRowsLieInIt) {
  const Dataset dataset = load_from_disk(path);
  const std::vector<Row> starts = dataset.table->batch_starts();
  EXPECT_EQ(starts.front(), 0);
  EXPECT_EQ(starts.back(), long_rows);
  EXPECT_EQ(std::ranges::adjacent_find(starts, std::greater_equal()), starts.end());
  for (const std::size_t most : {1, 5, 1000, 100'000}) {
    const std::vector<Row> rows = dataset.table->quick_rows(most);
    ASSERT_THAT(rows, testing::SizeIs(AllOf(testing::Gt(0), testing::Le(most))));
    EXPECT_EQ(std::ranges::adjacent_find(rows, std::greater_equal()), rows.end());
    EXPECT_LT(rows.back(), long_rows);
  }
}

TEST_P(EachFormatOnDisk, AChangeIsReportedAndNeverShowsOtherValues) {
  const std::map<std::string, std::function<void()>> changes{
      {"cut", [&] { fs::resize_file(path, bytes.size() / 2); }},
      {"grown", [&] { std::ofstream(path, std::ios::app) << "1"; }},
      {"rewritten with its old time",
       [&] {
         const auto time = fs::last_write_time(path);
         std::fstream(path, std::ios::in | std::ios::out) << std::string(bytes.size(), '1');
         fs::last_write_time(path, time);
       }},
      {"replaced", [&] { fs::rename(folder.write("other", bytes), path); }},
      {"deleted", [&] { fs::remove(path); }}};
  for (const auto& [name, change] : changes) {
    const Dataset dataset = load_from_disk(folder.write("long", bytes));
    const std::vector<Cell> before = dataset.table->record(60'001);
    change();
    if (GetParam().is_copied) {
      EXPECT_EQ(dataset.table->record(60'001), before) << name;
      continue;
    }
    const std::string message = path + ": it has changed since it was opened. Open it again";
    EXPECT_EQ(error_of([&] { dataset.table->record(60'001); }), message) << name;
    EXPECT_EQ(error_of([&] { dataset.table->record(7); }), message) << name;
    EXPECT_EQ(error_of([&] { save(dataset, "out.las"); }), message) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(, EachFormatOnDisk, testing::ValuesIn(long_files()),
                         [](const auto& instance) { return instance.param.name; });

TEST_F(OnDisk, TheLimitIsOnTheWholeSet) {
  const std::string text = "x,y\n1,2\n";
  folder.write("a.csv", text);
  folder.write("b.csv", text);
  EXPECT_FALSE(open_with(folder.path(), 2 * text.size()).table->is_on_disk());
  EXPECT_TRUE(open_with(folder.path(), 2 * text.size() - 1).table->is_on_disk());
}

#if NEARGLOW_HAS_LAZ
TEST_F(OnDisk, ADamagedTileOfASetIsNamedWhereverItIsKept) {
  const LasFile plain = las_strip(1, 500);
  std::string tile = laz(plain, 500);
  folder.write("a.laz", tile);
  const std::size_t second_point = little_endian_at<std::uint32_t>(tile, 96) + 8 + plain.points[0].size();
  const std::string damaged = folder.write("b.laz", tile.replace(second_point, 64, 64, '\xFF'));
  for (const std::uint64_t most_bytes_kept : {0, 1 << 20}) {
    EXPECT_THAT(error_of([&] { open_with(folder.path(), most_bytes_kept); }), StartsWith(damaged + ": "));
  }
}
#endif

TEST_F(OnDisk, TheLimitIsOnTheUnpackedSize) {
  std::vector<std::pair<std::string, std::size_t>> files{{gzip(long_csv()), long_csv().size()}};
#if NEARGLOW_HAS_LAZ
  files.emplace_back(laz(las_strip(0, 1000), 100), 1000 * 22);
#endif
  for (const auto& [packed_bytes, unpacked_size] : files) {
    const std::string path = folder.write("packed", packed_bytes);
    EXPECT_FALSE(open_with(path, unpacked_size).table->is_on_disk());
    const Dataset on_disk = open_with(path, unpacked_size - 1);
    EXPECT_TRUE(on_disk.table->is_on_disk());
    expect_same_cells(*on_disk.table, *load_in_memory(packed_bytes).table);
  }
}

TEST_F(OnDisk, BytesThatAreNoFileAreKept) {
  EXPECT_FALSE(load_in_memory("x,y\n1,2\n", {.most_bytes_kept = 0}).table->is_on_disk());
}

TEST_F(OnDisk, AQuoteMayCloseManyReadsLaterOrNever) {
  const std::string lines = long_lines("{0},{1},some words to fill the line\n");
  EXPECT_EQ(load("x,y,note\n" + lines + "1,2,\"" + lines + "\"\n3,4,last\n").table->rows(), long_rows + 2);
  EXPECT_EQ(load("x,y,note\n1,2,\"" + lines).table->rows(), long_rows);
}

TEST_F(OnDisk, ASetHoldsNoDescriptorsAndNamesTheFileThatChanged) {
  const auto descriptors = [] { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); };
  for (int tile = 100; tile < 200; ++tile) {
    folder.write(fmt::format("{}.las", tile), las(las_strip(3, 10)));
  }
  const std::ptrdiff_t before = descriptors();
  const Dataset dataset = load_from_disk(folder.path());
  EXPECT_EQ(descriptors(), before);
  EXPECT_EQ(dataset.table->batch_starts().size(), 101);
  EXPECT_EQ(scaling_of(*dataset.table, 1, 555).value().apply(4), 2001);
  EXPECT_FALSE(scaling_of(*dataset.table, dataset.table->names().size() - 1, 555));

  const Dataset kept = open_with(folder.path(), UINT64_MAX);
  EXPECT_TRUE(save(dataset, "_all.las") == save(kept, "_all.las"));

  fs::remove(folder.path("150.las"));
  EXPECT_EQ(dataset.table->record(499), kept.table->record(499));
  EXPECT_THAT(error_of([&] { dataset.table->record(500); }), HasSubstr("150.las: it has changed"));
}

TEST_F(OnDisk, TheFingerprintIsThatOfTheFileInMemory) {
  const std::string path = folder.write("strip.las", las(las_strip(3, 3000)));
  const ProgressRange range(progress);
  Fingerprint kept = FileIdentity({path}).fingerprint(*open_with(path, UINT64_MAX).table, range);
  kept.file_crc.reset();
  EXPECT_EQ(FileIdentity({path}).change_since(kept, *load_from_disk(path).table, range), "");
}

TEST_F(OnDisk, AFingerprintCanAlwaysBeTakenAndNeverPassesAChangedFile) {
  const std::string path = folder.write("points.csv", "x,y\n1,2\n3,4\n");
  const ProgressRange range(progress);
  const auto fingerprint_after = [&](const std::function<void()>& change) {
    FileIdentity identity({path});
    const Dataset opened = load_from_disk(path);
    change();
    return identity.fingerprint(*opened.table, range);
  };
  const auto change_since = [&](const Fingerprint& before) {
    return FileIdentity({path}).change_since(before, *load_from_disk(path).table, range);
  };
  const Fingerprint first =
      fingerprint_after([&] { std::filesystem::permissions(path, std::filesystem::perms::owner_all); });
  EXPECT_EQ(change_since(first), "");
  const Fingerprint late = fingerprint_after([&] { folder.write("points.csv", "x,y\n3,4\n1,22\n"); });
  EXPECT_EQ(change_since(first), "its bytes are not the same");
  EXPECT_EQ(change_since(late), "it changed while it was open");
}

#if NEARGLOW_HAS_LAZ
TEST_F(OnDisk, TheUnitsOfALazFileAreItsChunks) {
  const Dataset dataset = load_from_disk(folder.write("strip.laz", laz(las_strip(7, 100), 40)));
  EXPECT_THAT(dataset.table->batch_starts(), ElementsAre(0, 40, 80, 100));
  EXPECT_THAT(dataset.table->quick_rows(10), ElementsAre(0, 40, 80));
}
#endif

}  // namespace
}  // namespace nearglow
