#include "app/render/point_picture.h"

#include <utility>

#include "core/error.h"
#include "core/stopwatch.h"
#include "core/text.h"

namespace nearglow {
namespace {

/// Up to about 500,000 points, each is wider than a pixel and looks better as a round sprite. A software
/// renderer draws sprites slowly, so it changes to splats sooner.
Form form_for(const Workspace& workspace) {
  if (workspace.view.form) return *workspace.view.form;
  const Row rows = workspace.cloud().info().rows;
  const std::string renderer = gl_renderer();
  const bool is_software = renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
  return rows <= (is_software ? 150'000 : 500'000) ? Form::sprites : Form::splats;
}

FrameBudget budget_for(const Cloud& cloud, bool in_slices) {
  constexpr double budget_seconds = 0.024;
  const double points_per_second = cloud.engine().backend() == Backend::cuda ? 1e11 : 5e8;
  return {in_slices ? budget_seconds : HUGE_VAL,
          static_cast<double>(cloud.info().first_share().rows) / points_per_second};
}

PointStyle style_of(const Workspace& workspace) {
  const ViewState& view = workspace.view;
  const PointSetInfo points = workspace.cloud().points().info();
  PointStyle style{view.viewport().size_px,
                   points.stacking.by_rank  ? Blend::rank
                   : points.dimensions == 3 ? Blend::depth
                                            : Blend::sum,
                   {},
                   workspace.color_map()};
  // A few points that are singled out must be easy to see. In 3D their size would change the pick.
  constexpr Row most_enlarged = 50'000;
  for (const Layer& layer : workspace.rows().layers(workspace.cloud().info())) {
    const bool grows = !style.sizes_px.empty() && layer.fading == 0 && layer.count <= most_enlarged &&
                       points.dimensions == 2 && !view.look.point_size;
    style.sizes_px.push_back(std::max(view.point_size_px(), grows ? 3 * view.viewport().scale : 0));
  }
  return style;
}

}  // namespace

PointPicture::PointPicture(const Workspace& workspace, const RenderOptions& options)
    : options_(options),
      cloud_number_(workspace.cloud_number()),
      rows_(workspace.cloud().info().rows),
      form_(form_for(workspace)),
      refines_(options.interactive && form_ == Form::splats &&
               workspace.cloud().info().motion != Motion::live),
      budget_(budget_for(workspace.cloud(), refines_)) {
  if (form_ == Form::sprites) make_room(workspace, {});
}

bool PointPicture::is_for(const Workspace& workspace) const {
  return cloud_number_ == workspace.cloud_number() && form_ == form_for(workspace);
}

void PointPicture::make_room(const Workspace& workspace, const Drawing& drawing) {
  const std::size_t bytes = workspace.cloud().points().info().canvas_bytes(drawing);
  if (buffer_ && (form_ == Form::sprites ? buffer_->bytes() >= bytes : buffer_->bytes() == bytes)) return;
  // Sprites that have outgrown their buffer are a trajectory's, and will do so again.
  const std::size_t spare_bytes = buffer_ && form_ == Form::sprites ? bytes / 4 : 0;
  buffer_.reset();
  buffer_.emplace(
      workspace.cloud().engine(), bytes + spare_bytes, "drawing " + counted(rows_, "point"),
      options_.allow_interop && workspace.allows_interop() && workspace.cloud().sharded() == nullptr);
}

double PointPicture::index_further(const Workspace& workspace) {
  PointSet& points = workspace.cloud().points();
  const double before = points.info().indexed_share;
  points.build_index(workspace.view.extent().robust_bounds, 0);
  const double share = points.info().indexed_share;
  // Sorting changes which points each slice holds.
  if (share != before && !budget_.is_complete()) budget_.restart();
  return share;
}

std::optional<Candidate> PointPicture::update(Workspace& workspace) {
  const ViewState& view = workspace.view;
  const Inputs inputs{view.viewpoint(),
                      style_of(workspace),
                      workspace.rows().highlighted,
                      workspace.cloud().points().info().revision,
                      workspace.index_drops(),
                      workspace.timeline() != nullptr ? workspace.timeline()->shown().info().number : 0};
  rows_ = workspace.cloud().info().rows;
  if (inputs != std::exchange(inputs_, inputs)) budget_.restart();

  FrameStats& stats = workspace.stats;
  stats.indexed_share = refines_ && !workspace.scene_moves() && !workspace.is_between_frames()
                            ? std::optional(index_further(workspace))
                            : std::nullopt;
  const std::optional<Candidate> best = budget_.is_complete() ? std::nullopt : draw(workspace);
  stats.form = form_;
  stats.drawn_share = budget_.share();
  stats.uses_interop = buffer_->is_shared();
  stats.why_no_interop = buffer_->why_not_shared();
  if (!buffer_->is_shared() && workspace.cloud().engine().backend() == Backend::cuda &&
      stats.why_no_interop.empty())
    stats.why_no_interop = workspace.cloud().sharded() != nullptr
                               ? "the ranks' pictures are merged in host memory"
                           : options_.allow_interop ? "memory ran out"
                                                    : "--no-interop was given";
  return best;
}

std::optional<Candidate> PointPicture::draw(Workspace& workspace) {
  const ViewState& view = workspace.view;
  const bool moves = workspace.scene_moves();
  const bool is_whole = workspace.points_move();
  Drawing drawing{
      view.projection(),           {}, view.height_colors(), form_, is_whole ? LodSlice{} : budget_.next(),
      workspace.rows().highlighted};
  std::optional<Metric> metric;
  if (moves) metric = metric_at(view, view.cursor_px().value_or(glm::dvec2(0)));

  make_room(workspace, drawing);
  PassResult result;
  buffer_->fill([&](Canvas canvas) {
    drawing.canvas = canvas;
    const Stopwatch watch;
    PointSet& points = workspace.cloud().points();
    const auto pass = [&] { result = points.pass({metric, drawing}); };
    refines_ ? void(points.without_waiting(pass)) : pass();
    workspace.stats.pass_seconds = watch.seconds();
  });
  is_whole || result.drawn != drawing.lod ? budget_.skip_to(result.drawn.last)
                                          : budget_.record(workspace.stats.pass_seconds);
  is_new_ = result.drawn.last > result.drawn.first;
  return moves ? std::optional(result.best) : std::nullopt;
}

void PointPicture::pass_to(PointLayer& layer) {
  if (!std::exchange(is_new_, false)) return;
  if (form_ == Form::sprites) return layer.draw_sprites(buffer_->id(), rows_, inputs_->style);
  layer.draw_splats(buffer_->id(), 1 / budget_.share(), inputs_->style);
}

}  // namespace nearglow
