#include "tests/io/loading.h"

#if NEARGLOW_HAS_ARROW

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/feather.h>
#include <arrow/ipc/writer.h>
#include <arrow/json/from_string.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>

#include "dataset/cells.h"
#include "io/export/export.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {
namespace {

using Columns = std::vector<std::pair<std::string, std::shared_ptr<arrow::Array>>>;
using Sink = std::shared_ptr<arrow::io::BufferOutputStream>;
using Write = arrow::Status (*)(const arrow::Table&, const Sink&);

std::shared_ptr<arrow::Array> array_of(const std::shared_ptr<arrow::DataType>& type,
                                       const std::string& json) {
  return arrow::json::ArrayFromJSONString(type, json).ValueOrDie();
}

/// The writers put two rows in a group or batch, so that small tables have several.
arrow::Status write_parquet(const arrow::Table& table, const Sink& sink) {
  return parquet::arrow::WriteTable(
      table, arrow::default_memory_pool(), sink, 2,
      parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build(),
      parquet::ArrowWriterProperties::Builder().store_schema()->build());
}

arrow::Status write_feather(const arrow::Table& table, const Sink& sink) {
  return arrow::ipc::feather::WriteTable(table, sink.get(),
                                         {.chunksize = 2, .compression = arrow::Compression::LZ4_FRAME});
}

arrow::Status write_stream(const arrow::Table& table, const Sink& sink) {
  const auto writer = arrow::ipc::MakeStreamWriter(sink, table.schema()).ValueOrDie();
  ARROW_RETURN_NOT_OK(writer->WriteTable(table, 2));
  return writer->Close();
}

arrow::Status write_first_feather(const arrow::Table& table, const Sink& sink) {
  return arrow::ipc::feather::WriteTable(table, sink.get(),
                                         {.version = arrow::ipc::feather::kFeatherV1Version});
}

std::string file_of(const Columns& columns, Write write) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  for (const auto& [name, array] : columns) {
    fields.push_back(arrow::field(name, array->type()));
    arrays.push_back(array);
  }
  const Sink sink = arrow::io::BufferOutputStream::Create().ValueOrDie();
  const arrow::Status status = write(*arrow::Table::Make(arrow::schema(fields), arrays), sink);
  EXPECT_TRUE(status.ok()) << status.ToString();
  return sink->Finish().ValueOrDie()->ToString();
}

Columns with_xy(Columns columns = {}) {
  columns.emplace_back("x", array_of(arrow::float64(), "[1, null, 5]"));
  columns.emplace_back("y", array_of(arrow::int16(), "[2, 4, -6]"));
  return columns;
}

const Rows xy_rows{{1, 2}, {}, {5, -6}};

class ArrowFormats : public testing::TestWithParam<Write> {
 protected:
  static std::string file(const Columns& columns) { return file_of(columns, GetParam()); }
};

/// Exports some rows as Parquet, and reads them as another program would.
std::shared_ptr<arrow::Table> exported(const Dataset& dataset, const RowSet& rows) {
  const ScratchFolder folder;
  Progress progress;
  export_rows(dataset.records(), rows, folder.path("out.parquet"), {}, progress);
  const auto reader =
      parquet::arrow::OpenFile(arrow::io::ReadableFile::Open(folder.path("out.parquet")).ValueOrDie(),
                               arrow::default_memory_pool())
          .ValueOrDie();
  return reader->GetRecordBatchReader().ValueOrDie()->ToTable().ValueOrDie();
}

TEST(ParquetExport, KeepsTimesBooleansAndTextThatLooksLikeAGap) {
  const Columns columns{{"at", array_of(arrow::timestamp(arrow::TimeUnit::NANO, "Europe/Oslo"),
                                        "[1709209800000000001, null, 0]")},
                        {"day", array_of(arrow::date32(), "[19782, -1, null]")},
                        {"flag", array_of(arrow::boolean(), "[true, null, false]")},
                        {"land", array_of(arrow::utf8(), R"(["NA", null, "null"])")}};
  const Dataset source = load(file_of(with_xy(columns), write_parquet));
  EXPECT_FALSE(is_missing_cell(cell_named(source, 0, "land"), source.table->info(3)));
  const auto back = exported(source, RowSet::all_of(3));
  for (const auto& [name, array] : columns) {
    EXPECT_TRUE(back->GetColumnByName(name)->Equals(arrow::ChunkedArray(array)))
        << back->GetColumnByName(name)->ToString();
  }
}

TEST(ArrowOnDisk, ItsUnitsAreItsRowGroupsAndItsTimesAreExportedAsTheyAre) {
  const Columns columns{{"day", array_of(arrow::date32(), "[19782, -1, null]")}};
  for (const Write write : {write_parquet, write_feather}) {
    const ScratchFolder folder;
    const Dataset source = load_from_disk(folder.write("days", file_of(with_xy(columns), write)));
    EXPECT_THAT(source.table->batch_starts(), ElementsAre(0, 2, 3));
    EXPECT_TRUE(exported(source, RowSet::all_of(3))
                    ->GetColumnByName("day")
                    ->Equals(arrow::ChunkedArray(columns[0].second)));
    folder.write("days", "");
    EXPECT_THAT(error_of([&] { source.table->record(0); }), HasSubstr("days: it has changed"));
  }
}

TEST(ParquetExport, KeepsGeometryAndItsCoordinateSystem) {
  arrow::BinaryBuilder points;
  for (const double x : {1.0, 3.0}) {
    ASSERT_TRUE(points.Append("\1" + u32(1) + packed({x, 2.0})).ok());
  }
  const auto geometry = points.Finish().ValueOrDie();
  const auto metadata = arrow::key_value_metadata(
      {"geo"},
      {R"({"version":"1.1.0","primary_column":"shape","columns":{"shape":{"encoding":"WKB","geometry_types":["Point"],)"
       R"("crs":{"id":{"authority":"EPSG","code":25832}},"bbox":[1,2,3,2]}}})"});
  const Sink sink = arrow::io::BufferOutputStream::Create().ValueOrDie();
  ASSERT_TRUE(
      write_parquet(
          *arrow::Table::Make(arrow::schema({arrow::field("shape", arrow::binary())}, metadata), {geometry}),
          sink)
          .ok());
  RowSet second(2);
  second.add(1);
  const auto back = exported(load(sink->Finish().ValueOrDie()->ToString()), second);
  EXPECT_TRUE(back->GetColumnByName("shape")->Equals(arrow::ChunkedArray(geometry->Slice(1))));
  EXPECT_THAT(back->schema()->metadata()->Get("geo").ValueOrDie(),
              AllOf(HasSubstr("25832"), testing::Not(HasSubstr("bbox"))));
}

TEST(ParquetSignature, OutranksAStartThatLooksLikeText) {
  const std::string hashes = "[\"" + repeat("0123456789abcdef", 4000) + R"(", "a", "b"])";
  const auto write_plain = [](const arrow::Table& table, const Sink& sink) {
    return parquet::arrow::WriteTable(table, arrow::default_memory_pool(), sink);
  };
  EXPECT_EQ(rows_of(file_of(with_xy({{"hash", array_of(arrow::utf8(), hashes)}}), write_plain)), xy_rows);
}

TEST_P(ArrowFormats, RowsKeepTheirOrderAcrossGroupsAndNullsHaveNoPosition) {
  const Dataset dataset = load(file(with_xy()));
  EXPECT_EQ(rows_of(dataset), xy_rows);
  EXPECT_EQ(dataset.table->record(1), (std::vector<Cell>{{}, std::int64_t{4}}));
  EXPECT_THAT(dataset.notes, ElementsAre(HasSubstr("row 1, where \"x\" is empty")));
  EXPECT_EQ(dataset.format, GetParam() == write_parquet ? "Parquet" : "Feather");
}

TEST_P(ArrowFormats, EachKindOfValueBecomesACell) {
  const auto last = [](const std::shared_ptr<arrow::DataType>& type, const std::string& json) {
    return array_of(type, "[null, null, " + json + "]");
  };
  const Dataset dataset = load(file(with_xy({
      {"id", last(arrow::uint64(), "18446744073709551615")},
      {"half", last(arrow::float16(), "1.5")},
      {"flag", last(arrow::boolean(), "true")},
      {"price", last(arrow::decimal128(20, 2), R"("-1.50")")},
      {"day", last(arrow::date32(), "1")},
      {"when", last(arrow::timestamp(arrow::TimeUnit::MILLI), "1500")},
      {"town", last(arrow::large_utf8(), R"("Köln")")},
      {"kind", last(arrow::dictionary(arrow::int8(), arrow::utf8()), R"("oak")")},
      {"blob", last(arrow::binary(), R"("\u0001z")")},
      {"nothing", last(arrow::null(), "null")},
  })));
  EXPECT_EQ(dataset.table->record(2), (std::vector<Cell>{~std::uint64_t{0},
                                                         1.5F,
                                                         "true",
                                                         "-1.50",
                                                         "1970-01-02",
                                                         "1970-01-01 00:00:01.500",
                                                         "Köln",
                                                         "oak",
                                                         "017a",
                                                         {},
                                                         5.0,
                                                         std::int64_t{-6}}));
  EXPECT_EQ(dataset.table->record(1)[7], Cell());
}

TEST_P(ArrowFormats, DecimalsTextAndTimesCanBeAxes) {
  const std::string bytes = file({{"x", array_of(arrow::decimal128(9, 3), R"(["0.100", "2.000"])")},
                                  {"y", array_of(arrow::utf8(), R"(["2.5", "n/a"])")},
                                  {"z", array_of(arrow::timestamp(arrow::TimeUnit::MICRO), "[7, 8]")}});
  EXPECT_EQ(rows_of(bytes), (Rows{{0.1, 2.5, 7}, {}}));
}

TEST_P(ArrowFormats, ListsAndStructsAreFlattened) {
  const auto pos = arrow::struct_(
      {arrow::field("x", arrow::int32()), arrow::field("uv", arrow::large_list(arrow::int8()))});
  const Dataset dataset = load(file({
      {"xyz", array_of(arrow::list(arrow::float32()), "[[1, 2, 3], null, [4, 5, 6]]")},
      {"rgb", array_of(arrow::fixed_size_list(arrow::uint8(), 3), "[[0, 0, 0], [0, 0, 0], [255, 9, 0]]")},
      {"pos", array_of(pos, R"([{"x": 7, "uv": [8, 9]}, null, {"x": 1, "uv": [2]}])")},
      {"tags", array_of(arrow::list(arrow::int8()), "[[1], [], [1, 2, 3, 4, 5]]")},
  }));
  EXPECT_THAT(dataset.table->names(), ElementsAre("xyz[0]", "xyz[1]", "xyz[2]", "rgb[0]", "rgb[1]", "rgb[2]",
                                                  "pos.x", "pos.uv[0]", "pos.uv[1]", "tags"));
  EXPECT_EQ(rows_of(dataset), (Rows{{1, 2, 3}, {}, {4, 5, 6}}));
  EXPECT_EQ(dataset.colors[2], color_from_rgb(255, 9, 0));
  EXPECT_EQ(cell_named(dataset, 0, "pos.uv[1]"), Cell(std::int64_t{9}));
  EXPECT_EQ(cell_named(dataset, 1, "pos.x"), Cell());
  EXPECT_EQ(cell_named(dataset, 2, "pos.uv[1]"), Cell());
  EXPECT_EQ(cell_named(dataset, 2, "tags"), Cell("[1, 2, 3, 4, 5]"));
}

TEST_P(ArrowFormats, AMapIsText) {
  const auto map =
      array_of(arrow::map(arrow::utf8(), arrow::int8()), R"([[["a", 1], ["b", null]], [], null])");
  EXPECT_EQ(text_at(load(file(with_xy({{"map", map}}))), 0, 0),
            "[{key: a, value: 1}, {key: b, value: null}]");
}

TEST_P(ArrowFormats, PointsInWellKnownBinaryGiveCoordinates) {
  const std::string iso = '\1' + u32(1001) + packed<double>({1, 2, 3});
  const std::string line = '\1' + u32(2) + u32(0);
  const std::string postgis = '\0' + packed<std::uint32_t>({0xA0000001, 4326}, std::endian::big) +
                              packed<double>({4, 5, 6}, std::endian::big);
  arrow::BinaryBuilder geometry;
  ASSERT_TRUE(geometry.AppendValues({iso, line, postgis}).ok());
  const Dataset dataset = load(file({{"geometry", geometry.Finish().ValueOrDie()}}));
  EXPECT_THAT(dataset.table->names(), ElementsAre("geometry", "geometry.x", "geometry.y", "geometry.z"));
  EXPECT_EQ(rows_of(dataset), (Rows{{1, 2, 3}, {}, {4, 5, 6}}));
}

TEST_P(ArrowFormats, AnEmptyTableIsRefused) {
  EXPECT_THAT(refusal_of(file({{"x", array_of(arrow::int8(), "[]")}})), HasSubstr("no rows"));
}

TEST_P(ArrowFormats, DamageAnywhereIsSurvived) {
  const std::string bytes =
      file(with_xy({{"tags", array_of(arrow::list(arrow::utf8()), R"([["a"], [], ["b", "c"]])")}}));
  expect_damage_survived(bytes, 3);
  EXPECT_THAT(refusal_of(bytes.substr(0, bytes.size() - 9)), StartsWith("sample: it"));
}

INSTANTIATE_TEST_SUITE_P(Parquet, ArrowFormats, testing::Values(write_parquet));
INSTANTIATE_TEST_SUITE_P(Feather, ArrowFormats, testing::Values(write_feather));
INSTANTIATE_TEST_SUITE_P(Stream, ArrowFormats, testing::Values(write_stream));

TEST(Feather, TheFirstVersionIsRead) {
  EXPECT_EQ(rows_of(file_of(with_xy(), write_first_feather)), xy_rows);
}

TEST(Feather, RowsThatTakeNoRoomAreStillLimited) {
  const auto write_whole = [](const arrow::Table& table, const Sink& sink) {
    return arrow::ipc::feather::WriteTable(table, sink.get(), {.chunksize = table.num_rows()});
  };
  const auto nulls = std::make_shared<arrow::NullArray>(2'000'000'000);
  EXPECT_THAT(refusal_of(file_of({{"x", nulls}, {"y", nulls}}, write_whole)), HasSubstr("would unpack to"));
}

}  // namespace
}  // namespace nearglow

#else

TEST(ArrowFormats, FilesAreRead) {
  GTEST_SKIP() << "this build has no Apache Arrow";
}

#endif
