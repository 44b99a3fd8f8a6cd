// What only shows with more rows than one sample or one slice holds.
#include <gmock/gmock.h>

#include "app/workspace/actions.h"
#include "tests/support/engines.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/sources.h"

namespace nearglow {
namespace {

class LargeScene : public EngineTest {
 protected:
  void show(const std::string& name) {
    workspace.emplace(engines).set_cloud({*engine, source_of(SceneChoice{name, count}), 0});
    workspace->resize({700, 400}, 1);
  }

  void finish_jobs() {
    while (!workspace->jobs.running().empty()) {
      workspace->update(seconds += 0.01);
    }
  }

  static constexpr Row count = 1'500'001;
  Engines engines{Backend::cpu};
  std::optional<Workspace> workspace;
  double seconds = 0;
};

TEST_P(LargeScene, IsCopiedBetweenFramesAndGivesTheSameRows) {
  for (const auto& [name, where] : {std::pair("particles", "x > y"), {"flame", "x > y and transform == 2"}}) {
    show(name);
    filter(*workspace, where);
    EXPECT_FALSE(workspace->jobs.wait(0.05)) << "one call copied every point";
    finish_jobs();
    Progress unwatched;
    const SharedRows expected =
        rows_passing(where, *workspace->cloud().records().table, ProgressRange(unwatched));
    EXPECT_GT(expected->count(), 0U);
    EXPECT_TRUE(*workspace->rows().passed == *expected);
  }
}

TEST_P(LargeScene, AnExportThatWaitsForItsCopyOutlivesTheScene) {
  const ScratchFolder folder;
  show("particles");
  export_to(*workspace, folder.path("all.ply"), {});
  set_count(*workspace, 10);
  workspace->finish();
  Progress unwatched;
  EXPECT_EQ(load_dataset(folder.path("all.ply"), {}, unwatched).bounds.points, count);
}

TEST_P(LargeScene, TheBoundsOfConsecutiveRowsAreThoseOfAllOfThem) {
  show("particles");
  RowSet rows(count);
  for (Row row = 700'000; row < 720'000; ++row) {
    rows.add(row);
  }
  const Bounds expected =
      bounds_of(workspace->cloud().points().gather(RowRange{700'000, 20'000}).positions());
  EXPECT_EQ(workspace->cloud().bounds_of(rows).min, expected.min);
  EXPECT_EQ(workspace->cloud().bounds_of(rows).max, expected.max);
}

INSTANTIATE_TEST_SUITE_P(Engines, LargeScene, testing::ValuesIn(default_engines()), EngineTest::case_name);

TEST(RowSample, IsSpreadEvenlyOverTheMembers) {
  RowSet rows(100'000);
  for (Row row = 50'001; row <= 50'901; row += 3) {
    rows.add(row);
  }
  EXPECT_THAT(rows.sample(4), testing::ElementsAre(50'001, 50'301, 50'601, 50'901));
  EXPECT_EQ(rows.sample(1000).size(), 301U);
}

TEST(FirstView, FramesTheRowsThatAFilterKeepsUnlessOthersAreOnShow) {
  Engines engines(Backend::cpu);
  const auto shows_far_row = [&](const ViewSpec& spec) {
    Workspace workspace(engines, spec);
    Cloud cloud(engines.preferred(), source_of("x,y\n0,0\n1,1\n50,50\n100,100\n"), 0);
    RowState rows = resolve(spec.rows, cloud);
    workspace.set_cloud(std::move(cloud), std::move(rows));
    workspace.resize({700, 400}, 1);
    EXPECT_TRUE(workspace.view.viewport().plot_area().contains(workspace.view.to_px({1, 1, 0})));
    return workspace.view.viewport().plot_area().contains(workspace.view.to_px({50, 50, 0}));
  };
  EXPECT_FALSE(shows_far_row({.rows = {.where = "x < 2"}}));
  EXPECT_TRUE(shows_far_row({.rows = {.where = "x < 2", .dims = true}}));
  EXPECT_TRUE(
      shows_far_row({.rows = {.where = "x < 2"}, .camera = {.bounds = Bounds{{0, 0, 0}, {60, 60, 0}, 2}}}));
}

}  // namespace
}  // namespace nearglow
