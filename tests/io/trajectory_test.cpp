// Finding frames, files as frames, and loading one frame like another.

#include <atomic>
#include <thread>

#include "io/frames/frame_loader.h"
#include "io/frames/text_trajectory.h"
#include "tests/io/frame_builders.h"
#include "tests/io/loading.h"
#include "tests/support/scratch_folder.h"

namespace nearglow {
namespace {

class Trajectories : public testing::Test {
 protected:
  /// The limit is high enough that only a trajectory's own rules leave a file on disk.
  FileSource open(const Paths& paths, LoadOptions options = {}) {
    options.files_are_frames = true;
    options.most_bytes_kept = MemoryBudgets().most_bytes_kept();
    return {load_dataset(paths, options, progress), paths.with_files(), options};
  }

  Rows frame_of(const FrameLoader& loader, std::size_t frame) {
    return rows_of(loader.load(frame, unwatched)->dataset);
  }

  /// Each frame has one atom, whose x is the frame's number.
  static std::string counting_dump(int frames) {
    std::string dump;
    for (int frame = 0; frame < frames; ++frame) {
      dump += lammps_frame(frame, "x y", std::to_string(frame) + " 0\n");
    }
    return dump;
  }

  static std::string one_point_npy(float x) { return npy("'<f4'", "(1, 2)", packed({x, 0.0F})); }

  ScratchFolder folder;
  Progress progress;
  ProgressRange unwatched{progress};
};

TEST(NaturalOrder, ComparesRunsOfDigitsAsNumbers) {
  const std::vector<std::string> names{
      "a", "a01", "a1", "a1b", "a2", "a2_10", "a09", "a10", "a99999999999999999999999", "b"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j < names.size(); ++j) {
      EXPECT_EQ(is_naturally_before(names[i], names[j]), i < j) << names[i] << ' ' << names[j];
    }
  }
}

TEST_F(Trajectories, OpeningALargeOneFindsOnlyItsFirstFrames) {
  const std::string frame = lammps_frame(0, "x y note", repeat("1 2 " + std::string(1000, 'a') + '\n', 1000));
  const std::size_t frames = most_frame_bytes_kept / frame.size() + 1;
  const FrameLoader loader(open(folder.write("long.dump", repeat(frame, frames))));
  EXPECT_EQ(loader.trajectory().count().frames, 2);
  EXPECT_FALSE(loader.trajectory().count().is_final);
  EXPECT_EQ(frame_of(loader, 5).size(), 1000);
  EXPECT_EQ(loader.trajectory().count().frames, 6);
  EXPECT_EQ(loader.trajectory().find(SIZE_MAX, unwatched).frames, frames);
  EXPECT_TRUE(loader.trajectory().count().is_final);
}

TEST_F(Trajectories, ADumpOnDiskMayGrowButNotChange) {
  const std::string path = folder.write("run.dump", counting_dump(3));
  const FrameLoader loader(FileSource(load_from_disk(path), path));
  std::ofstream(path, std::ios::app) << counting_dump(1);
  EXPECT_EQ(frame_of(loader, 2), (Rows{{2, 0}}));
  folder.write("run.dump", counting_dump(2));
  EXPECT_THAT(error_of([&] { frame_of(loader, 1); }), AllOf(StartsWith(path), HasSubstr("changed")));
}

TEST_F(Trajectories, AFrameThatIsNotThereIsAnError) {
  EXPECT_THAT(refusal_of(counting_dump(3), {.frame = 3}), HasSubstr("there is no frame 3: it has 3 frames"));
  EXPECT_THAT(refusal_of("x,y\n1,2\n", {.frame = 1}), HasSubstr("no trajectory"));
  EXPECT_EQ(rows_of("x,y\n1,2\n", {.frame = 0}), (Rows{{1, 2}}));
}

TEST_F(Trajectories, ManyThreadsFindAndLoadFramesAtOnce) {
  constexpr int files = 12;
  for (int file = 0; file < files; ++file) {
    folder.write(std::to_string(file) + ".dump", counting_dump(5));
  }
  const FrameLoader loader(open(folder.path()));
  std::atomic<int> right = 0;
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int frame = 0; frame < 5 * files; ++frame) {
        if (frame_of(loader, frame) == Rows{{static_cast<double>(frame % 5), 0}}) ++right;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(right, 4 * 5 * files);
}

TEST_F(Trajectories, CancellingASearchLosesNoFrames) {
  for (const char* name : {"1.npy", "2.npy", "3.npy"}) {
    folder.write(name, one_point_npy(1));
  }
  const FrameLoader loader(open(folder.path()));
  Progress cancelled;
  cancelled.cancel();
  EXPECT_THROW(loader.trajectory().find(SIZE_MAX, ProgressRange(cancelled)), Cancelled);
  EXPECT_EQ(loader.trajectory().find(SIZE_MAX, unwatched).frames, 3);
}

TEST_F(Trajectories, FilesPlayInNaturalOrderEachWithAllOfItsFrames) {
  const FileSource first = open(Paths({folder.write("step_10.csv", "Y,X\n0,7\n"),
                                       folder.write("step_9.dump.gz", gzip(counting_dump(2))),
                                       folder.write("step_2.csv", "x,y\n5,0\n6,0\n")}));
  EXPECT_EQ(rows_of(first.dataset), (Rows{{5, 0}, {6, 0}}));
  const FrameLoader loader(first);
  EXPECT_EQ(frame_of(loader, 2), (Rows{{1, 0}}));
  EXPECT_EQ(frame_of(loader, 3), (Rows{{7, 0}}));
  EXPECT_EQ(loader.load(2, unwatched)->dataset.frame.value().label, "step_9.dump.gz, step 1");
  EXPECT_EQ(loader.trajectory().find(SIZE_MAX, unwatched).frames, 4);
}

TEST_F(Trajectories, NamesThatMayBeFractionsOutOfOrderAreNoted) {
  for (const char* name : {"t0.25.npy", "t0.50.npy", "t2.00.npy", "t10.00.npy"}) {
    folder.write(name, one_point_npy(1));
  }
  EXPECT_THAT(open(folder.path()).dataset.notes, IsEmpty());
  folder.write("t0.125.npy", one_point_npy(1));
  EXPECT_THAT(open(folder.path()).dataset.notes,
              ElementsAre(StartsWith("t0.50.npy plays before t0.125.npy")));
}

TEST_F(Trajectories, ABrokenFileFailsOnlyItsOwnFrame) {
  folder.write("1.npy", one_point_npy(1));
  folder.write("2.npy", one_point_npy(2).substr(0, 20));
  folder.write("3.csv", "a,b\n1,2\n");
  folder.write("4.npy", one_point_npy(4));
  const FrameLoader loader(open(folder.path()));
  EXPECT_THAT(error_of([&] { frame_of(loader, 1); }), AllOf(HasSubstr("2.npy: "), HasSubstr("header")));
  EXPECT_THAT(error_of([&] { frame_of(loader, 2); }), HasSubstr("frame 2 (3.csv) has no column"));
  EXPECT_EQ(frame_of(loader, 3), (Rows{{4, 0}}));
}

TEST_F(Trajectories, AFoldersOtherFilesAreNamed) {
  folder.write("1.npy", one_point_npy(1));
  folder.write("2.npy", one_point_npy(2));
  folder.write("3.npy.xz", "packed");
  EXPECT_THAT(open(folder.path()).dataset.notes, ElementsAre(HasSubstr("passed over 3.npy.xz")));
}

TEST_F(Trajectories, WithoutTheFlagASetTakesOneFrameOfEachAndSaysSo) {
  const Dataset set = load_from_disk(
      Paths({folder.write("a.dump", counting_dump(2)), folder.write("b.dump", counting_dump(2))}));
  EXPECT_EQ(rows_of(set), (Rows{{0, 0}, {0, 0}}));
  EXPECT_THAT(set.notes, ElementsAre(HasSubstr("--frames")));
}

TEST_F(Trajectories, TheFlagIsNotedOnOneStillFile) {
  EXPECT_THAT(open(folder.write("1.npy", one_point_npy(1))).dataset.notes,
              ElementsAre(HasSubstr("--frames has no effect")));
}

TEST_F(Trajectories, TheFlagPlaysAStackOfArrays) {
  const std::string path = folder.write(
      "run.npy", npy("'<f4'", "(3, 2, 2)", packed<float>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})));
  const FileSource first = open(path);
  EXPECT_EQ(rows_of(first.dataset), (Rows{{0, 1}, {2, 3}}));
  EXPECT_EQ(FrameLoader(first).trajectory().find(9, unwatched).frames, 3);
  EXPECT_EQ(frame_of(FrameLoader(first), 2), (Rows{{8, 9}, {10, 11}}));
  EXPECT_EQ(load_from_disk(path).table->rows(), 6);
}

TEST_F(Trajectories, LaterFramesKeepTheAxesAndMayBeEmpty) {
  const std::string dump =
      lammps_frame(0, "id x y vx vy", "1 0 0 1 2\n") + lammps_frame(1, "id x y vx vy", "") +
      lammps_frame(2, "vy vx id x y", "4 3 1 0 0\n") + lammps_frame(3, "id x y vx vy", "1 0 0 nan nan\n");
  const FrameLoader loader(open(folder.write("run.dump", dump), {.axes = {"vx", "vy"}}));
  EXPECT_THAT(frame_of(loader, 1), IsEmpty());
  EXPECT_EQ(frame_of(loader, 2), (Rows{{3, 4}}));
  EXPECT_EQ(loader.load(3, unwatched)->dataset.bounds.points, 0);
}

TEST_F(Trajectories, OtherAxesMustLeaveTheFrameSomePoints) {
  const Dataset first = load(repeat(lammps_frame(0, "element x y", "Na 1 2\n"), 2));
  EXPECT_THAT(error_of([&] { with_axes(first, {0, 1}, progress); }), StartsWith("no points"));
}

TEST_F(Trajectories, BinaryFramesHaveIdsToo) {
  const std::string fields = "element vertex 2\nproperty float x\nproperty float y\nproperty float id\n";
  folder.write("1.ply", ply("binary_little_endian", fields, packed<float>({0, 0, 3, 0, 0, 8})));
  folder.write("2.ply", ply("binary_little_endian", fields, packed<float>({1, 2, 8, 4, 5, 3})));
  const auto second = FrameLoader(open(folder.path())).load(1, unwatched);
  EXPECT_EQ(rows_of(second->dataset), (Rows{{1, 2}, {4, 5}}));
  EXPECT_EQ(second->dataset.frame.value().particles->id_of(1), 3);
}

TEST_F(Trajectories, ParticlesGoByTheirIdsUnlessThoseRepeat) {
  const std::string shuffled = lammps_frame(1, "id x y", "8 0 0\n3 0 0\n");
  const FrameLoader loader(
      open(folder.write("a.dump", lammps_frame(0, "id x y", "3 0 0\n8 0 0\n") + shuffled)));
  EXPECT_EQ(loader.load(1, unwatched)->dataset.frame.value().particles->id_of(1), 3);

  const FileSource repeats =
      open(folder.write("b.dump", lammps_frame(0, "id x y", "3 0 0\n3 0 0\n") + shuffled));
  EXPECT_THAT(repeats.dataset.notes, ElementsAre(HasSubstr("followed by row")));
  EXPECT_EQ(FrameLoader(repeats).load(1, unwatched)->dataset.frame.value().particles->id_of(1), 1);
}

}  // namespace
}  // namespace nearglow
