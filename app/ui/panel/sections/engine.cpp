#include <fmt/core.h>

#include "app/ui/panel/sections.h"
#include "app/ui/panel/widgets.h"
#include "core/text.h"

namespace nearglow {
namespace {

void draw_times(const Workspace& workspace) {
  std::vector<float> work;
  std::vector<float> search;
  float intervals = 0;
  float seconds = 0;
  for (const Workspace::FrameTime& time : workspace.frame_times()) {
    work.push_back(time.work_seconds);
    search.push_back(time.search_seconds);
    intervals += time.interval_seconds > 0 ? 1 : 0;
    seconds += time.interval_seconds;
  }
  // The median of the last few frames holds still enough to read.
  const auto lately = [](const std::vector<float>& times) {
    std::vector<float> last(times.end() - std::min<std::ptrdiff_t>(std::ssize(times), 21), times.end());
    std::sort(last.begin(), last.end());
    return last.empty() ? 0 : last[last.size() / 2];
  };
  const bool has_rate = workspace.viewer.is_animating() && seconds > 0;
  fact("Frame",
       format_seconds(lately(work)) + (has_rate ? fmt::format("  ({:.0f} fps)", intervals / seconds) : ""),
       theme::cool);
  fact(workspace.viewer.times().search_moved ? "Move, argmin, draw" : "Argmin",
       lately(search) > 0 ? format_seconds(lately(search)) : "", theme::glow);
  plot(std::array<PlotLine, 2>{{{work, theme::cool}, {search, theme::glow}}},
       std::max(2.5F * lately(work), 1e-4F));
}

}  // namespace

void draw_engine_section(Workspace& workspace) {
  const bool on_cuda = workspace.viewer.cloud().engine().backend() == Backend::cuda;
  if (const auto clicked = choice("engine", std::array{"CUDA", "CPU"}, on_cuda ? 0 : 1)) {
    workspace.set_backend(*clicked == 0 ? Backend::cuda : Backend::cpu);
  }
  const Viewer& viewer = workspace.viewer;
  constexpr std::array<std::optional<Form>, 3> forms{std::nullopt, Form::sprites, Form::splats};
  const std::size_t current = std::find(forms.begin(), forms.end(), viewer.forced_form()) - forms.begin();
  if (const auto form = choice("form", std::array{"Auto", "Sprites", "Splats"}, current))
    workspace.set_form(forms.at(*form));
  fact("Device", viewer.cloud().engine().device_name());
  fact("Drawing", viewer.route());
  if (const auto sorted = viewer.painter().sorted_share()) {
    fact("Sorted, drawn",
         fmt::format("{:.0f}%, {:.0f}%", 100 * *sorted, 100 * viewer.painter().drawn_share()));
  }
  if (const std::string why = viewer.painter().why_copying(); !why.empty())
    paragraph("No interop: " + why + ".");
  if (!viewer.cloud().why_slower().empty()) paragraph(viewer.cloud().why_slower() + ".");
  if (workspace.engines.cuda_has_failed()) paragraph("No CUDA: " + workspace.engines.why_no_cuda() + ".");
  draw_times(workspace);
}

}  // namespace nearglow
