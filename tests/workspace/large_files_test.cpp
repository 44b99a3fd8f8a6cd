// A window's workspace while a large file loads, and once that stays on disk.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <tbb/task_arena.h>

#include <bit>
#include <thread>

#include "app/workspace/actions.h"
#include "app/workspace/format.h"
#include "app/workspace/load_preview.h"
#include "io/row_scan.h"
#include "tests/support/process.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

using testing::HasSubstr;

/// Row r lies at (r % 1000, r / 1000), and its name is r.
std::string grid_text(Row rows) {
  std::string csv = "x,y,name\n";
  for (Row row = 0; row < rows; ++row) {
    csv += fmt::format("{},{},n{}\n", row % 1000, row / 1000, row);
  }
  return csv;
}

void expect_rows_of_the_grid(const SourceInfo& sample) {
  for (Row i = 0; i < sample.rows; ++i) {
    const Row line = sample.number_of(i) / 1000;
    ASSERT_EQ(point_at(*sample.positions, i), Point(sample.number_of(i) % 1000, line, 0));
  }
}

TEST(Preview, GetsAnEvenSampleWithItsRowsWhetherThePointsArePackedOrNot) {
  const ScratchFolder folder;
  const std::string path = folder.write("grid.csv", grid_text(300'000));
  for (const std::uint64_t bytes_kept : {std::uint64_t{0}, UINT64_MAX}) {
    Preview preview(40'000);
    Progress progress;
    const Dataset dataset = load_dataset(path, {.most_bytes_kept = bytes_kept, .budgets = MemoryBudgets()},
                                         progress, {}, &preview);
    EXPECT_EQ(dataset.packed != nullptr, bytes_kept == 0);
    const SharedSource sample = PointSample::source_of(preview.sample());
    expect_rows_of_the_grid(sample->info());
    EXPECT_EQ(preview.sample()->layout().rows, 300'000U);
    const auto in_first_half =
        std::ranges::count_if(sample->info().sampled_rows, [](Row row) { return row < 150'000; });
    EXPECT_THAT(sample->info().rows, testing::AllOf(testing::Gt(20'000U), testing::Lt(30'000U)));
    EXPECT_NEAR(static_cast<double>(in_first_half) / static_cast<double>(sample->info().rows), 0.5, 0.03);
  }
}

TEST(Preview, HasTheRowsInViewReadFirstAndSampledMoreDensely) {
  const Dataset grid = dataset_of(grid_text(1'000'000));
  Preview preview(100'000);
  const Area area{{0, 0}, {100, 100}};
  preview.look_through(View::fitting({{500, 700, 0}, {510, 710, 0}, 2}, area).projection(area.size_px));
  ColorReader colors(*grid.table, grid.axes);
  RowScan scan(*grid.table, grid.axes, colors, &preview, "");
  std::vector<RowRange> order;
  tbb::task_arena(1).execute([&] {
    Progress progress;
    scan.run(ProgressRange(progress), [&](RowRange rows, const RowScan::Offer& offer) {
      order.push_back(rows);
      offer(grid.points.positions().slice(rows.first, rows.count), {});
    });
  });
  EXPECT_NEAR(static_cast<double>(order.front().first), 705'000, 70'000);
  std::ranges::sort(order, {}, &RowRange::first);
  EXPECT_EQ(order.back().end(), 1'000'000U);
  EXPECT_EQ(std::ranges::adjacent_find(order, [](RowRange a, RowRange b) { return a.end() != b.first; }),
            order.end());
  const SharedSource sample = PointSample::source_of(preview.sample());
  const auto sampled_near = [&](Row some) {
    return std::ranges::count_if(sample->info().sampled_rows,
                                 [&](Row row) { return row / 10'000 == some / 10'000; });
  };
  EXPECT_GT(sampled_near(705'000), 2 * sampled_near(205'000));
}

/// The tooltip's values for the first point of a file's preview.
std::vector<std::string> previewed_values(const std::string& path, const std::vector<std::string>& axes) {
  Preview preview(1000);
  Progress progress;
  load_dataset(path, {.axes = axes}, progress, {}, &preview);
  Engines engines(Backend::cpu);
  const Cloud cloud(engines.preferred(), PointSample::source_of(preview.sample()), 0);
  std::vector<std::string> values;
  for (const Cell& cell : cloud.record(0, point_at(*cloud.info().positions, 0))) {
    values.push_back(format_cell(cell, cloud.info().column_info(values.size())));
  }
  return values;
}

TEST(Preview, ShowsCoordinatesAsTheirColumnsHaveThem) {
  const ScratchFolder folder;
  std::string csv = "day,depth\n";
  std::string ply =
      "ply\nformat binary_little_endian 1.0\nelement vertex 200000\n"
      "property float x\nproperty double y\nend_header\n";
  const auto x = std::bit_cast<std::array<char, 4>>(0.1F);
  const auto y = std::bit_cast<std::array<char, 8>>(0.123456789012);
  for (int row = 0; row < 200'000; ++row) {
    csv += "2024-03-05,0.1\n";
    ply.append(x.data(), x.size()).append(y.data(), y.size());
  }
  EXPECT_THAT(previewed_values(folder.write("days.csv", csv), {"day", "depth"}),
              testing::ElementsAre("2024-03-05", "0.1"));
  EXPECT_THAT(previewed_values(folder.write("mixed.ply", ply), {"x", "y"}),
              testing::ElementsAre("0.1", "0.123456789012"));
}

TEST(FirstView, OfFilteredRowsLeavesOutTheirOutliers) {
  Engines engines(Backend::cpu);
  Workspace workspace(engines);
  workspace.resize({700, 400}, 1);
  Cloud cloud(engines.preferred(), source_of(grid_text(50'000) + "1e9,1,far\n"), 0);
  RowState rows = resolve({.where = "y < 20"}, cloud, nullptr);
  workspace.set_cloud(std::move(cloud), std::move(rows));
  EXPECT_GT(workspace.view.to_px({999, 0, 0}).x - workspace.view.to_px({0, 0, 0}).x, 400);
}

class LargeFile : public testing::Test {
 protected:
  void SetUp() override {
    workspace.ui.is_interactive = true;
    workspace.resize({700, 400}, 1);
  }

  /// Runs frames, without a picture, until `condition` holds.
  bool frames_until(const std::function<bool()>& condition) {
    return eventually([&] {
      workspace.update(seconds += 1);
      workspace.shown().hover(std::nullopt, seconds);
      return condition();
    });
  }

  /// Shows a sample as a load would, which lasts until it is cancelled.
  void start_slow_load() {
    const auto preview = std::make_shared<Preview>(10);
    const auto sample =
        std::make_shared<PointSample>(PointSample::Layout{"CSV", {"x", "y"}, false, 9000}, 10);
    sample->add(
        7000,
        Positions::interleaved(std::array{0.0, 7.0, 1.0, 7.0, 2.0, 7.5}.data(), 3, 2, NumberType::float64),
        {});
    preview->show(sample, false);
    workspace.preview = std::make_shared<LoadPreview>(engines, "slow.csv", ViewSpec(), preview);
    workspace.jobs.start(Job::Kind::load, "", [](Progress& progress) -> Job::Finish {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1)))
        progress.check();
    });
  }

  ScratchFolder folder;
  std::string path = folder.write("grid.csv", grid_text(250'000));
  Engines engines{Backend::cpu, {.host_bytes = 1'000'000, .cache = {folder.path("cache")}}};
  Workspace workspace{engines};
  double seconds = 0;
};

TEST_F(LargeFile, APreviewTakesThePointerAndLeavesTheEarlierPointsAsTheyWere) {
  workspace.set_cloud({engines.preferred(), source_of("x,y\n5,5\n6,6\n"), 0});
  workspace.update(seconds);
  const Viewpoint before = workspace.view.viewpoint();
  start_slow_load();
  ASSERT_TRUE(frames_until([&] { return &workspace.shown() != &workspace; }));
  const Workspace& shown = workspace.shown();
  workspace.handle(Command::zoom_out);
  workspace.handle(Command::select_all);
  workspace.handle(CursorMoved{shown.view.to_px({1, 7, 0})});
  ASSERT_TRUE(frames_until([&] { return shown.highlights.hover().has_value(); }));
  EXPECT_EQ(shown.cloud().info().number_of(shown.highlights.hover()->row), 7001U);

  workspace.jobs.cancel(Job::Kind::load);
  EXPECT_TRUE(frames_until([&] { return &workspace.shown() == &workspace; }));
  EXPECT_EQ(workspace.view.viewpoint(), before);
  EXPECT_EQ(workspace.rows().selected.count, 0U);
}

TEST_F(LargeFile, TheViewThatTheUserGaveAPreviewIsKept) {
  open(workspace, {path});
  const auto preview = workspace.preview;
  while (!workspace.jobs.wait(1)) {
  }
  preview->update(workspace, 0);
  workspace.handle(Scrolled{9, {200, 150}});
  const Viewpoint zoomed = workspace.shown().view.viewpoint();
  ASSERT_TRUE(frames_until([&] { return workspace.has_cloud(); }));
  EXPECT_EQ(workspace.view.viewpoint(), zoomed);
  EXPECT_EQ(workspace.preview, nullptr);
}

TEST_F(LargeFile, HoverAndRecordsArriveFromDiskAndAChangeIsToldOnce) {
  std::vector<std::string> logged;
  workspace.messages.log = [&](std::string_view line) { logged.emplace_back(line); };
  open(workspace, {path});
  ASSERT_TRUE(frames_until([&] { return workspace.has_cloud(); }));
  const auto name_at = [&](Row row) {
    const Row line = row / 1000;
    const Point place(row % 1000, line, 0);
    workspace.handle(CursorMoved{workspace.view.to_px(place)});
    const auto name = [&] { return workspace.cloud().cells(row, place, std::array{std::size_t{2}}).front(); };
    EXPECT_TRUE(frames_until([&] {
      const std::optional<Hover>& hover = workspace.highlights.hover();
      EXPECT_TRUE(hover ? hover->row == row : workspace.highlights.is_waiting());
      name();
      return hover && !workspace.cloud().record_cache()->is_reading();
    }));
    return name();
  };
  EXPECT_EQ(name_at(123'456), Cell("n123456"));

  folder.write("grid.csv", grid_text(100));
  EXPECT_EQ(name_at(7), Cell("…"));
  EXPECT_EQ(name_at(200'001), Cell("…"));
  EXPECT_THAT(logged, testing::ElementsAre(testing::AllOf(HasSubstr("grid.csv"), HasSubstr("changed"))));
}

}  // namespace
}  // namespace nearglow
