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
  for (const FrameStats::Frame& time : workspace.stats.frames) {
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
  const bool has_rate = workspace.is_animating() && seconds > 0;
  fact("Frame",
       format_seconds(lately(work)) + (has_rate ? fmt::format("  ({:.0f} fps)", intervals / seconds) : ""),
       theme::cool);
  fact(workspace.stats.search_moved ? "Move, argmin, draw" : "Argmin",
       lately(search) > 0 ? format_seconds(lately(search)) : "", theme::glow);
  plot(std::array<PlotLine, 2>{{{work, theme::cool}, {search, theme::glow}}},
       std::max(2.5F * lately(work), 1e-4F));
}

}  // namespace

void draw_engine_section(Workspace& workspace) {
  const bool on_cuda = workspace.cloud().engine().backend() == Backend::cuda;
  if (const auto clicked = choice("engine", std::array{"CUDA", "CPU"}, on_cuda ? 0 : 1)) {
    set_backend(workspace, *clicked == 0 ? Backend::cuda : Backend::cpu);
  }
  constexpr std::array<std::optional<Form>, 3> forms{std::nullopt, Form::sprites, Form::splats};
  const std::size_t current = std::find(forms.begin(), forms.end(), workspace.view.form) - forms.begin();
  if (const auto form = choice("form", std::array{"Auto", "Sprites", "Splats"}, current)) {
    workspace.view.form = forms.at(*form);
    workspace.messages.error.clear();
  }
  const FrameStats& stats = workspace.stats;
  fact("Device", workspace.cloud().engine().device_name());
  if (const SharedShares& shares = workspace.cloud().info().shards.shares())
    fact("Ranks", format_count(shares->count()));
  const char* route = stats.uses_interop ? ", through interop" : on_cuda ? ", through the host" : "";
  fact("Drawing", std::string(stats.form == Form::sprites ? "sprites" : "splats") + route);
  if (stats.indexed_share)
    fact("Sorted, drawn",
         fmt::format("{:.0f}%, {:.0f}%", 100 * *stats.indexed_share, 100 * stats.drawn_share));
  if (!stats.why_no_interop.empty()) paragraph("No interop: " + stats.why_no_interop + ".");
  if (!workspace.cloud().why_slower().empty()) paragraph(workspace.cloud().why_slower() + ".");
  if (workspace.engines.cuda_has_failed()) paragraph("No CUDA: " + workspace.engines.why_no_cuda() + ".");
  draw_times(workspace);
}

}  // namespace nearglow
