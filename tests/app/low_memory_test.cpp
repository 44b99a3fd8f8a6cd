// Running out of memory inside a frame.
#include "cpu/cpu_engine.h"
#include "scenes/scene_array.h"
#include "tests/app/scripted.h"

namespace nearglow {
namespace {

using testing::HasSubstr;

/// What a ShortEngine's passes fail on.
struct Shortage {
  bool with_tiles = false;
  bool always = false;
  std::uint64_t free_bytes = 1 << 30;
  mutable int pictures_begun = 0;
};

/// Points on the CPU engine, as if on a device that is short of memory.
class ShortPoints final : public ArrayPoints {
 public:
  ShortPoints(std::unique_ptr<ArrayPoints> points, const Shortage& shortage)
      : points_(std::move(points)), shortage_(shortage) {}

  PointSetInfo info() const override { return points_->info(); }
  PassResult pass(const Pass& pass) override {
    if (pass.draw) take_memory();
    if (pass.draw && pass.draw->lod.first == 0) ++shortage_.pictures_begun;
    return points_->pass(pass);
  }
  std::vector<Candidate> collect(const Metric& metric, Candidate limit, std::size_t most) override {
    return points_->collect(metric, limit, most);
  }
  PointArray gather(const RowsToGather& rows) override { return points_->gather(rows); }
  RowSet select(const Region& region) override { return points_->select(region); }
  void set_style(const Style& style) override {
    take_memory();
    points_->set_style(style);
  }
  void build_index(const Bounds& bounds, double /*seconds*/) override {
    points_->build_index(bounds, HUGE_VAL);
    has_tiles_ = !has_dropped_;
  }
  bool drop_index() override {
    has_dropped_ = true;
    has_tiles_ = false;
    return points_->drop_index();
  }
  Positions positions() const override { return points_->positions(); }
  void replace(const Positions& positions, std::span<const PackedColor> colors) override {
    points_->replace(positions, colors);
  }
  void rebind(const Positions& positions) override { points_->rebind(positions); }

 private:
  void take_memory() const {
    if (shortage_.always || (shortage_.with_tiles && has_tiles_)) throw OutOfMemory("there is no room");
  }

  std::unique_ptr<ArrayPoints> points_;
  const Shortage& shortage_;
  bool has_tiles_ = false;
  bool has_dropped_ = false;
};

struct ShortEngine final : Engine {
  Backend backend() const override { return claimed; }
  std::string device_name() const override { return "a small device"; }
  std::uint64_t free_bytes() const override { return shortage.free_bytes; }
  std::unique_ptr<ArrayPoints> load(const Positions& positions,
                                    std::span<const PackedColor> colors) override {
    return std::make_unique<ShortPoints>(real->load(positions, colors), shortage);
  }
  std::unique_ptr<PointSet> load(std::shared_ptr<const PackedSet> packed) override {
    return real->load(packed);
  }
  std::unique_ptr<NeighbourIndex> index(const Positions& positions, const RowSet* kept,
                                        const ProgressRange& progress) override {
    return real->index(positions, kept, progress);
  }
  std::unique_ptr<SceneArray> allocate(Row count, int dimensions) override {
    return real->allocate(count, dimensions);
  }
  std::unique_ptr<SharedBuffer> share(unsigned /*gl_buffer*/) override { return nullptr; }

  Backend claimed = Backend::cuda;
  Shortage shortage;
  std::unique_ptr<Engine> real = make_cpu_engine();
};

/// A base class, so that the engine outlives the workspace.
struct WithShortEngine {
  ShortEngine device;
};

class LowMemory : protected WithShortEngine, public Scripted {
 protected:
  LowMemory() {
    workspace.view.form = Form::splats;
    workspace.set_cloud({device, source_of("x,y,z\n0,0,0\n3,4,1\n6,0,2\n"), 0});
    workspace.handle(Command::select_all);
    run();
  }

  void TearDown() override {
    EXPECT_TRUE(is_open);
    EXPECT_EQ(workspace.rows().selected.count, 3U);
  }

  void resize(glm::ivec2 size_px) {
    display.target = GlTarget(size_px, GL_RGBA8);
    send(CursorMoved{{100, 100}});
    run();
  }
};

TEST_F(LowMemory, TheTilesGoFirst) {
  device.shortage.with_tiles = true;
  resize({900, 800});
  EXPECT_THAT(workspace.messages.error, HasSubstr("there is no room, so the points are no longer sorted"));
  EXPECT_EQ(&workspace.cloud().engine(), &device);
  EXPECT_TRUE(workspace.highlights.hover());
}

TEST_F(LowMemory, APictureStartsAgainOnceTheTilesAreGone) {
  const int before = device.shortage.pictures_begun;
  workspace.with_memory([has_room = false]() mutable {
    if (!std::exchange(has_room, true)) throw OutOfMemory("there is no room");
  });
  run();
  EXPECT_EQ(device.shortage.pictures_begun, before + 1);
}

TEST_F(LowMemory, TheGpuGoesLast) {
  device.shortage.always = true;
  resize({900, 800});
  EXPECT_EQ(workspace.messages.error, "there is no room, so the CPU is used");
  EXPECT_EQ(workspace.cloud().engine().backend(), Backend::cpu);
  EXPECT_TRUE(workspace.highlights.hover());
}

TEST_F(LowMemory, RoomIsMadeForTheWindowsOwnBuffers) {
  device.shortage.free_bytes = 1 << 20;
  run();
  EXPECT_EQ(&workspace.cloud().engine(), &device);
  resize({900, 800});
  EXPECT_THAT(workspace.messages.error, HasSubstr("a window of this size would take 23 MB"));
  EXPECT_EQ(workspace.cloud().engine().backend(), Backend::cpu);
}

TEST_F(LowMemory, AChangeOfUpAxisGivesUpTheSame) {
  device.shortage.always = true;
  Camera camera = *workspace.view.camera();
  camera.up.axis = 0;
  workspace.view.adjust(camera);
  run();
  EXPECT_EQ(workspace.cloud().engine().backend(), Backend::cpu);
}

TEST_F(LowMemory, WithNothingToGiveUpThePanelStaysAndThePointsComeBackLater) {
  device.claimed = Backend::cpu;
  device.shortage.always = true;
  resize({900, 800});
  EXPECT_EQ(workspace.messages.error, "there is no room");
  EXPECT_TRUE(has_control("Dismiss"));
  EXPECT_FALSE(workspace.highlights.hover());
  device.shortage.always = false;
  resize({800, 760});
  EXPECT_TRUE(workspace.highlights.hover());
}

}  // namespace
}  // namespace nearglow
