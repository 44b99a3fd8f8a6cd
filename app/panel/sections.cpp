#include "app/panel/sections.h"

#include <fmt/core.h>

#include <filesystem>

#include "app/describe.h"
#include "app/panel/widgets.h"
#include "core/search.h"
#include "core/text.h"

namespace nearglow {
namespace {

void draw_heading(const Subject& subject, const std::function<void()>& browse) {
  if (title_bar(std::filesystem::path(subject.name()).filename().string(), "Open")) browse();
  if (const Dataset* dataset = subject.dataset()) {
    paragraph(fmt::format("{}, {}D, {}", counted(dataset->bounds.points, "point"), subject.dimensions(),
                          dataset->format));
    for (const std::string& note : dataset->notes) {
      paragraph(printable(note));
    }
  }
}

void draw_news(Workbench& workbench) {
  if (const Loading* loading = workbench.loading()) {
    paragraph("Reading " + printable(std::filesystem::path(loading->path()).filename().string()), ink::text);
    ImGui::ProgressBar(static_cast<float>(loading->fraction()));
    if (choice("loading", std::array{"Cancel"}, std::nullopt)) workbench.cancel_loading();
  }
  if (!workbench.refusal.empty()) {
    paragraph(printable(workbench.refusal), ink::alarm);
    if (choice("refusal", std::array{"Dismiss"}, std::nullopt)) workbench.refusal.clear();
  }
}

/// To two digits, so that the slider gives round counts.
Row rounded_count(double count) {
  const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(count)) - 1));
  return static_cast<Row>(std::floor(count / unit) * unit);
}

void draw_count(Workbench& workbench) {
  constexpr std::array<Row, 5> presets{10'000, 1'000'000, 10'000'000, 100'000'000, 1'000'000'000};
  constexpr std::array labels{"10k", "1M", "10M", "100M", "1B"};
  const Row count = workbench.viewer.subject().rows();

  auto slid = static_cast<float>(count);
  const auto most =
      static_cast<float>(rounded_count(std::max(100.0, static_cast<double>(workbench.most_points()))));
  if (slider("Count", slid, 10, most, format_count(count), true))
    workbench.set_count(rounded_count(slid * 1.001));
  const std::size_t current = std::find(presets.begin(), presets.end(), count) - presets.begin();
  if (const auto preset = choice("presets", labels, current)) workbench.set_count(presets.at(*preset));

  if (const auto typed = text_box("##count", "Type a count, such as 2.5M")) {
    const Row wanted = parse_count(*typed).value_or(0);
    if (wanted > 0) return workbench.set_count(wanted);
    workbench.refusal = fmt::format("\"{}\" is not a count. Try 50000 or 2.5M.", *typed);
  }
}

void draw_scene(Workbench& workbench) {
  draw_count(workbench);
  ViewerState& state = workbench.viewer.state;
  slider("Speed", state.speed, 0.05F, 8, fmt::format("{:.2f}×", state.speed), true);
  if (const auto clicked = choice("motion", std::array{"Play", "Pause"}, state.paused ? 1 : 0))
    state.paused = *clicked == 1;
}

std::string distance_text(const Hover& hover) {
  const std::string px =
      fmt::format("{:.4g} px", distance_between({hover.position_px, 0}, {hover.cursor_px, 0}));
  return hover.cursor ? fmt::format("{:.4g}  ({})", distance_between(hover.position, *hover.cursor), px) : px;
}

void draw_nearest(const Viewer& viewer) {
  const std::optional<Hover>& hover = viewer.hover();
  const Subject& subject = viewer.subject();
  // The same lines with or without a point, so that the controls below do not jump under the pointer.
  fact("Row", hover ? format_count(hover->row) : "none", hover ? ink::glow : ink::faint);
  const std::vector<std::string> axes = axis_names(subject.source());
  for (int axis = 0; axis < subject.dimensions(); ++axis) {
    fact(printable(axes[axis]),
         hover ? format_coordinate(hover->position[axis], subject.points().positions().type) : "");
  }
  fact("Distance", hover ? distance_text(*hover) : "");
}

void draw_camera(ViewerState& state) {
  Camera camera = *state.camera();
  if (const auto side = choice("side", std::array{"Top", "Front", "Side", "Oblique"}, std::nullopt)) {
    camera.look_from(std::array{Side::top, Side::front, Side::side, Side::oblique}.at(*side));
  }
  if (const auto lens =
          choice("lens", std::array{"Perspective", "Orthographic"}, camera.perspective ? 0 : 1)) {
    camera.perspective = *lens == 0;
  }
  if (const auto up = choice("up", std::array{"X up", "Y up", "Z up", "Flip"}, camera.up.axis)) {
    camera.up = *up == 3 ? UpAxis{camera.up.axis, !camera.up.reversed} : UpAxis{static_cast<int>(*up)};
  }
  // The slider spans a factor of a thousand around the scale that the data was opened with.
  double& scale = camera.stretch[camera.up.axis];
  const double first = state.first_stretch()[camera.up.axis];
  float factor = to_float(scale / first);
  if (slider("Vertical scale", factor, 0.1F, 100, fmt::format("{:.3g}×", scale), true)) {
    scale = first * (std::abs(factor - 1) < 0.06F ? 1 : factor);
  }
  if (camera != *state.camera()) state.adjust(camera);
}

void draw_look(ViewerState& state) {
  Look& look = state.look;
  float size = state.point_size_px() / state.screen().scale;
  if (slider("Point size", size, 1, 24, fmt::format("{:.1f} px", size), true)) look.point_size = size;
  slider("Fade time", look.fade_seconds, 0, 5, fmt::format("{:.1f} s", look.fade_seconds));
  slider("Resting brightness", look.resting_brightness, 0, 1, fmt::format("{:.2f}", look.resting_brightness));
  if (state.camera() != nullptr)
    slider("Lighting", look.lighting, 0, 3, fmt::format("{:.1f}", look.lighting));
  const auto clicked = choice("view", std::array{"Fit view", "Reset look"}, std::nullopt);
  if (clicked == 0) state.apply(Command::fit);
  if (clicked == 1) look = {};
}

void draw_times(const Workbench& workbench) {
  std::vector<float> work;
  std::vector<float> search;
  float intervals = 0;
  float seconds = 0;
  for (const Workbench::FrameTime& time : workbench.frame_times()) {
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
  const bool has_rate = workbench.viewer.is_animating() && seconds > 0;
  fact("Frame",
       format_seconds(lately(work)) + (has_rate ? fmt::format("  ({:.0f} fps)", intervals / seconds) : ""),
       ink::cool);
  fact(workbench.viewer.times().search_moved ? "Move, argmin, draw" : "Argmin",
       lately(search) > 0 ? format_seconds(lately(search)) : "", ink::glow);
  plot(std::array<PlotLine, 2>{{{work, ink::cool}, {search, ink::glow}}},
       std::max(2.5F * lately(work), 1e-4F));
}

void draw_engine(Workbench& workbench) {
  const bool on_cuda = workbench.viewer.subject().engine().backend() == Backend::cuda;
  if (const auto clicked = choice("engine", std::array{"CUDA", "CPU"}, on_cuda ? 0 : 1)) {
    workbench.set_backend(*clicked == 0 ? Backend::cuda : Backend::cpu);
  }
  const Viewer& viewer = workbench.viewer;
  constexpr std::array<std::optional<Form>, 3> forms{std::nullopt, Form::sprites, Form::splats};
  const std::size_t current = std::find(forms.begin(), forms.end(), viewer.forced_form()) - forms.begin();
  if (const auto form = choice("form", std::array{"Auto", "Sprites", "Splats"}, current))
    workbench.set_form(forms.at(*form));
  fact("Device", viewer.subject().engine().device_name());
  fact("Drawing", viewer.route());
  if (const auto sorted = viewer.painter().sorted_share()) {
    fact("Sorted, drawn",
         fmt::format("{:.0f}%, {:.0f}%", 100 * *sorted, 100 * viewer.painter().drawn_share()));
  }
  if (const std::string why = viewer.painter().why_copying(); !why.empty())
    paragraph("No interop: " + why + ".");
  if (!viewer.subject().why_slower().empty()) paragraph(viewer.subject().why_slower() + ".");
  if (workbench.engines.cuda_has_failed()) paragraph("No CUDA: " + workbench.engines.why_no_cuda() + ".");
  draw_times(workbench);
}

void draw_keys(bool in_3d) {
  fact("Drag", in_3d ? "orbit" : "pan");
  if (in_3d) {
    fact("Right or shift drag", "pan");
    fact("Double click", "set the pivot");
    fact("1, 2, 3", "top, front, side");
    fact("P", "perspective");
  }
  fact("Wheel, + and -", "zoom");
  fact("F", "fit; again for the strays too");
  fact("Space", "pause");
  fact("O", "open a file");
  fact("H", "hide the panel");
  fact("Q", "quit");
}

}  // namespace

void draw_sections(Workbench& workbench, const std::function<void()>& browse) {
  if (!workbench.has_points()) return draw_news(workbench);
  draw_heading(workbench.viewer.subject(), browse);
  draw_news(workbench);
  const bool in_3d = workbench.viewer.state.camera() != nullptr;
  if (workbench.viewer.subject().scene() != nullptr && section("Scene")) draw_scene(workbench);
  if (section("Nearest point")) draw_nearest(workbench.viewer);
  if (in_3d && section("View")) draw_camera(workbench.viewer.state);
  if (section("Look")) draw_look(workbench.viewer.state);
  if (section("Engine")) draw_engine(workbench);
  if (section("Keys", false)) draw_keys(in_3d);
}

}  // namespace nearglow
