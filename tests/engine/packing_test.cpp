// The packed format, its float32 projection and its cache.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <future>

#include "packed/axis_steps.h"
#include "packed/tile_summary.h"
#include "tests/support/packing.h"
#include "tests/support/property.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/shapes.h"

namespace nearglow {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr LatticeAxis thousandths{1, 0, 1000};
const Lattices millimetres{{{thousandths, thousandths, thousandths}}, {{0, 0}}};

/// A page of one tile.
class OneTile {
 public:
  OneTile(std::span<const LoosePoint> points, NumberType type, Lattices lattices)
      : lattices_(std::move(lattices)) {
    LooseTile tile;
    pack_tile(points, 3, type, lattices_, tile);
    PageWriter writer(store_, 0, 1);
    writer.add(tile);
    page_ = store_.get(writer.finish().at(0).stored);
  }

  TileView view() const { return {*page_, 0, lattices_.all.data()}; }

 private:
  Lattices lattices_;
  PageStore store_{1, std::function<std::unique_ptr<CacheFile>()>()};
  SharedPage page_;
};

TEST(PackedTile, KeepsEveryBitOfAnyFiniteNumbersAtEveryWidth) {
  expect_property([] {
    std::mt19937_64 random(*rc::gen::arbitrary<unsigned>());
    const auto any_bits = [&](int count) { return count == 0 ? 0 : random() >> (64 - count); };
    const int width = *rc::gen::resize(100, rc::gen::inRange(0, 65));
    const std::uint64_t shared = random();
    std::vector<LoosePoint> points(*rc::gen::element(1, 33, 255, 256));
    for (LoosePoint& point : points) {
      Point position;
      for (int axis = 0; axis < 3; ++axis) {
        const auto number = std::bit_cast<double>(shared ^ any_bits(width) << axis);
        position[axis] = std::isfinite(number) ? number : -0.0;
      }
      point = LoosePoint::of(position, any_bits(std::min(width, LoosePoint::row_bits)),
                             static_cast<PackedColor>(any_bits(width % 25)));
    }
    const OneTile tile(points, NumberType::float64, millimetres);
    std::vector<LoosePoint> unpacked(points.size());
    unpack_tile(tile.view(), 3, unpacked.data());
    for (unsigned i = 0; i < points.size(); ++i) {
      const auto bits_of = [](const LoosePoint& point) {
        return std::bit_cast<std::array<std::uint64_t, 4>>(point);
      };
      RC_ASSERT(bits_of(unpacked[i]) == bits_of(points[i]));
      const TileView view = tile.view();
      RC_ASSERT(bits_of(LoosePoint::of(view.point<double, 3>(i), view.row(i), view.color(i))) ==
                bits_of(points[i]));
    }
  });
}

/// A patch of ground that is `steps` millimetres wide.
std::vector<LoosePoint> patch_at(const Point& corner_mm, unsigned steps, std::minstd_rand& random) {
  std::vector<LoosePoint> points(tile_rows);
  for (Row row = 0; row < tile_rows; ++row) {
    const Point offset(random() % steps, random() % steps, random() % 8 * 4);
    points[row] = LoosePoint::of((corner_mm + offset) / 1000.0, 5000 + row, color_from_rgb(10, 20, row % 2));
  }
  return points;
}

TEST(PackedTile, TakesJustEnoughBitsOnALatticeAndFallsBackOffIt) {
  std::minstd_rand random(1);
  std::vector<LoosePoint> points = patch_at({500e6, 4200e6, -4000}, 4000, random);
  const OneTile tile(points, NumberType::float64, millimetres);
  EXPECT_THAT(tile.view().header().bits, testing::ElementsAre(12, 12, 3, 8, 0, 0, 1));
  EXPECT_THAT(tile.view().header().color_sums, testing::ElementsAre(2560, 5120, 128));

  points[7].position.y = std::nextafter(points[7].position.y, 0);
  const OneTile other(points, NumberType::float64, millimetres);
  EXPECT_EQ(other.view().lattice(), nullptr);
  EXPECT_EQ((other.view().point<double, 3>(7)), points[7].position);
}

TEST(TileSummary, EverySliceHasTheMeanColourAndAllAddUpToTheWhole) {
  const TileSummary summary{{100, 25'000, 0, 777}, 1, true};
  unsigned total = 0;
  for (unsigned first = 0; first < tile_rows; ++first) {
    const LodSlice slice{first, first + 1};
    EXPECT_EQ(summary.share(1, slice), 250 * summary.share(0, slice));
    total += summary.share(3, slice);
  }
  EXPECT_EQ(total, 777U);
}

TEST(PackedSet, GivesBackItsRowsEvenIfTheirSourceHasGone) {
  const TestCloud cloud = shaped_cloud(Shape::gaps, 3000, {NumberType::float64, 2}, 1);
  const std::shared_ptr<PackedSet> set = packed(cloud.positions(), {}, {});
  set->read_single_rows_with([](Row) -> Point { throw Error("it has changed"); });
  const PointArray all = set->unpacked();
  const RowSet placed = set->placed_rows();
  for (Row row = 0; row < 3000; row += 7) {
    const Point given = point_at(cloud.positions(), row);
    ASSERT_EQ(placed.contains(row), is_finite(given));
    for (const Point& kept : {point_at(all.positions(), row), set->positions_of({&row, 1}).front()}) {
      ASSERT_TRUE(is_finite(given) ? kept == given : !is_finite(kept)) << row;
    }
  }
}

TEST(AxisSteps, HoldTheFloat64ResultAndNearlyAlwaysDecideIt) {
  std::minstd_rand random(2);
  std::size_t undecided = 0;
  std::size_t far_steps = 0;
  for (int turn = 0; turn < 3000; ++turn) {
    const auto within = [&](double reach) { return reach * (static_cast<double>(random()) * 0x1p-30 - 1); };
    const Point corner_mm = glm::round(Point(500e6 + within(1e6), 4200e6 + within(1e6), within(1e5)));
    const bool is_far = turn % 2 == 0;
    const OneTile tile(patch_at(corner_mm, is_far ? 1000 : 1U << turn / 2 % 21, random), NumberType::float64,
                       millimetres);
    const double reach = is_far ? 5000 : std::ldexp(1, turn % 37 - 20);
    const Offset<double> eye({corner_mm / 1000.0 + Point(within(reach), within(reach), within(reach)),
                              Point(1, within(40), std::ldexp(1, turn % 9 * -4)), Point(within(1e-10))});
    for (int axis = 0; axis < 3; ++axis) {
      const AxisSteps steps(tile.view(), axis, eye);
      for (unsigned i = 0; i < tile_rows; ++i) {
        const float exact = to_float(eye(tile.view().point<double, 3>(i))[axis]);
        const Interval<float> range = steps.at(static_cast<float>(tile.view().field(axis)[i]));
        ASSERT_TRUE(range.low <= exact && exact <= range.high) << turn << " " << axis << " " << i;
        undecided += is_far && range.low != range.high ? 1 : 0;
        far_steps += is_far ? 1 : 0;
      }
    }
  }
  EXPECT_LT(undecided * 2000, far_steps);
}

class Cache : public testing::Test {
 protected:
  std::shared_ptr<const PackedSet> pack(const std::string& key) const {
    return packed(cloud.positions(), {}, limits, {}, key);
  }
  static std::vector<Point> all_of(const PackedSet& set) {
    return set.positions_of(RowSet::all_of(set.index().rows).list(0, set.index().rows));
  }
  CacheUse use() const { return cache_use(limits.cache.folder); }
  std::filesystem::path only_file() const {
    return std::filesystem::directory_iterator(limits.cache.folder)->path();
  }

  ScratchFolder folder;
  TestCloud cloud{3000, {NumberType::float64, 3}};
  PackingLimits limits{1, {folder.path("cache")}, 1000, 1};
};

TEST_F(Cache, IsNotTouchedByASetThatFits) {
  limits.memory_bytes = 100 << 20;
  EXPECT_EQ(pack("a")->store().file(), nullptr);
  EXPECT_FALSE(std::filesystem::exists(limits.cache.folder));
}

TEST_F(Cache, GivesASetBackOnlyForItsKey) {
  const std::vector<Point> points = all_of(*pack("a"));
  EXPECT_EQ(points.at(77), point_at(cloud.positions(), 77));
  EXPECT_EQ(all_of(*PackedSet::from_cache("a", limits)), points);
  EXPECT_EQ(PackedSet::from_cache("b", limits), nullptr);
}

TEST_F(Cache, KeepsNothingThatHasNoKeyOrIsOverTheLimit) {
  pack("earlier");
  const auto unknown = pack("");
  limits.cache.most_bytes = 1000;
  const auto large = pack("a");
  EXPECT_EQ(use().files, 0U);
  EXPECT_EQ(all_of(*unknown), all_of(*large));
}

TEST_F(Cache, GivesUpTheLeastRecentlyUsedWhileTheirSetsGoOnWorking) {
  pack("a");
  limits.cache.most_bytes = use().bytes * 5 / 2;
  const auto second = pack("b");
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // File times advance in ticks.
  PackedSet::from_cache("a", limits);
  const auto third = pack("c");
  EXPECT_EQ(use().files, 2U);
  EXPECT_NE(PackedSet::from_cache("a", limits), nullptr);
  EXPECT_EQ(PackedSet::from_cache("b", limits), nullptr);
  EXPECT_EQ(all_of(*second), all_of(*third));
}

TEST_F(Cache, ClearingSparesWhatIsBeingWrittenAndOtherFilesButNotWhatAKillLeft) {
  const CacheFile being_written(limits.cache, "a", 0);
  folder.write("cache/0123.partial", "left behind");
  const std::string other = folder.write("cache/notes.txt", "not ours");
  EXPECT_EQ(trim_cache(limits.cache.folder, 0).files, 1U);
  EXPECT_EQ(use().files, 1U);
  EXPECT_TRUE(std::filesystem::exists(other));
}

TEST_F(Cache, TwoWritersOfOneSetBothSucceed) {
  auto other = std::async(std::launch::async, [&] { return pack("a"); });
  const std::vector<Point> points = all_of(*pack("a"));
  EXPECT_EQ(all_of(*other.get()), points);
  EXPECT_EQ(use().files, 1U);
  EXPECT_EQ(all_of(*PackedSet::from_cache("a", limits)), points);
}

TEST_F(Cache, ADamagedPageIsAnErrorAndADamagedIndexIsAMiss) {
  const std::uint32_t page = pack("a")->pages().back().stored.number;
  const auto offset = static_cast<std::streamoff>(page * Page::size_bytes + 9000);
  std::fstream(only_file(), std::ios::in | std::ios::out).seekp(offset) << "?";
  const auto damaged = PackedSet::from_cache("a", limits);
  EXPECT_THAT([&] { all_of(*damaged); }, ThrowsMessage<Error>(HasSubstr("is damaged, and has been deleted")));
  EXPECT_EQ(use().files, 0U);

  pack("a");
  std::fstream(only_file(), std::ios::in | std::ios::out).seekp(-100, std::ios::end) << "??";
  EXPECT_EQ(PackedSet::from_cache("a", limits), nullptr);
  std::filesystem::resize_file(only_file(), 5);
  EXPECT_EQ(PackedSet::from_cache("a", limits), nullptr);
}

TEST_F(Cache, AFullDiskIsAClearErrorAndLeavesNothingBehind) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1 << 20, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THAT([&] { pack("a"); },
              ThrowsMessage<Error>(HasSubstr("cannot be written to the cache in " + folder.path("cache"))));
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_EQ(use().files, 0U);
}

}  // namespace
}  // namespace nearglow
