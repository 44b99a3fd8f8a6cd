#pragma once

#include "app/workspace/actions.h"
#include "tests/support/engines.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/sources.h"

namespace nearglow {

/// A workspace on a file of 25 points, on each engine, in 2D and in 3D from above.
class GridTest : public testing::TestWithParam<std::tuple<Backend, bool, Form>> {
 public:
  static std::string case_name(const testing::TestParamInfo<ParamType>& test) {
    const auto [backend, in_3d, form] = test.param;
    return fmt::format("{}_{}{}", backend == Backend::cpu ? "cpu" : "cuda", in_3d ? "3d" : "2d",
                       form == Form::splats ? "_splats" : "");
  }

 protected:
  /// Row 5 y + x lies at (x, y), with z = x in 3D. Its kind is "odd" or "even" by its x.
  static std::string grid_text() {
    std::string text = fmt::format("x,y,{},kind\n", std::get<bool>(GetParam()) ? "z" : "w");
    for (int row = 0; row < 25; ++row) {
      text += fmt::format("{0},{1},{0},{2}\n", row % 5, row / 5, row % 5 % 2 == 1 ? "odd" : "even");
    }
    return text;
  }

  void SetUp() override {
    try {
      engines.emplace(std::get<Backend>(GetParam()));
    } catch (const Error& error) {
      return do_without_gpu(error.what());
    }
    workspace.emplace(*engines, ViewSpec{.camera = {.up = UpAxis{}, .side = Side::top, .orthographic = true},
                                         .form = std::get<Form>(GetParam())});
    workspace->resize({700, 400}, 1);
    open(*workspace, {folder.write("grid.csv", grid_text())});
    settle();
  }

  /// Runs the steps of a frame that need no renderer, until all jobs have ended and the glow has faded.
  void settle() {
    do {
      workspace->jobs.wait(1);
      workspace->update(seconds += 10);
      workspace->hover(std::nullopt, seconds);
    } while (!workspace->jobs.running().empty() || workspace->highlights.is_fading());
  }

  glm::dvec2 px(double x, double y) const { return workspace->view.to_px({x, y, x}); }
  const RowState& rows() const { return workspace->rows(); }

  std::optional<Row> hover(double x, double y) {
    workspace->handle(CursorMoved{px(x, y)});
    settle();
    const std::optional<Hover> found = workspace->highlights.hover();
    return found ? std::optional(found->row) : std::nullopt;
  }

  void drag(const std::vector<glm::dvec2>& path, Combine combine = Combine::replace) {
    workspace->handle(Pressed{Button::left, px(path[0].x, path[0].y), combine == Combine::add, false,
                              combine == Combine::subtract});
    for (const glm::dvec2 place : path) {
      workspace->handle(CursorMoved{px(place.x, place.y)});
    }
    workspace->handle(Released{Button::left});
    workspace->handle(CursorLeft{});
    settle();
  }

  ScratchFolder folder;
  std::optional<Engines> engines;
  std::optional<Workspace> workspace;
  double seconds = 0;
};

}  // namespace nearglow
