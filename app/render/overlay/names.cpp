#include <algorithm>

#include "app/render/overlay/overlay.h"
#include "core/text.h"

namespace nearglow {
namespace {

bool overlap(const Area& one, const Area& other) {
  const glm::dvec2 gap = glm::abs(one.centre_px() - other.centre_px()) - (one.size_px + other.size_px) / 2.0;
  return gap.x < 0 && gap.y < 0;
}

/// The free place nearest `anchor_px`, on rings around it.
std::optional<Area> free_place(glm::dvec2 anchor_px, glm::dvec2 size_px, const Area& room,
                               const std::vector<Area>& taken) {
  constexpr int rings = 14;
  for (int ring = 0; ring < rings; ++ring) {
    const int places = std::max(6 * ring, 1);
    for (int place = 0; place < places; ++place) {
      const double angle = glm::radians(360.0 * place / places);
      const glm::dvec2 centre_px =
          anchor_px + 0.55 * size_px.y * ring * glm::dvec2(std::sin(angle), -std::cos(angle));
      const Area area{glm::round(centre_px - size_px / 2.0), size_px};
      if (room.contains(area.corner_px) && room.contains(area.corner_px + size_px) &&
          std::ranges::none_of(taken, [&](const Area& other) { return overlap(area, other); }))
        return area;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::optional<Area>> place_labels(std::span<const Area> wanted, const Area& room,
                                              std::vector<Area> taken) {
  std::vector<std::optional<Area>> places;
  for (const Area& label : wanted) {
    const bool is_in_view = room.contains(label.centre_px());
    const std::optional<Area> place =
        is_in_view ? free_place(label.centre_px(), label.size_px, room, taken) : std::nullopt;
    if (place) taken.push_back(*place);
    places.push_back(place);
  }
  return places;
}

void draw_names(const Pen& pen, const Workspace& workspace) {
  const Area room = workspace.view.viewport().plot_area();
  std::vector<std::string> texts;
  std::vector<Area> wanted;
  std::vector<double> clear_px;  // The radius of a cluster that a name would hide, or 0.
  std::vector<Area> small_clusters;
  for (const ClusterName& name : workspace.cluster_names.list()) {
    texts.push_back(pen.fitted(printable(name.text), room.size_px.x / 2));
    const glm::dvec2 size_px(pen.width_px(texts.back()) + pen.px(14), pen.px(font_size + 6));
    const glm::dvec2 centre_px = workspace.view.to_px(name.position);
    wanted.push_back({centre_px - size_px / 2.0, size_px});
    const double radius_px = glm::distance(centre_px, workspace.view.to_px(name.edge));
    const bool is_small = radius_px < 0.8 * size_px.y;
    clear_px.push_back(is_small ? std::max(radius_px, pen.px(4)) : 0);
    if (is_small) small_clusters.push_back({centre_px - clear_px.back(), glm::dvec2(2 * clear_px.back())});
  }
  const std::vector<std::optional<Area>> places = place_labels(wanted, room, small_clusters);

  // A name that had to leave its cluster gets a leader line, under all names.
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::optional<Area>& place = places[i];
    const glm::dvec2 centre_px = wanted[i].centre_px();
    if (!place || place->contains(centre_px)) continue;
    const glm::dvec2 way = glm::normalize(place->centre_px() - centre_px);
    pen.outlined_line(centre_px + clear_px[i] * way, place->centre_px(), theme::text, 1);
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    const std::optional<Area>& place = places[i];
    if (!place) continue;
    const std::optional<std::uint8_t> code = workspace.cluster_names.list()[i].code;
    const Area inside{place->corner_px + pen.px(1), place->size_px - pen.px(2)};
    pen.box(inside, code ? visible_on_ground(workspace.rows().palette.at(*code)) : theme::glow, 6);
    pen.box({inside.corner_px + pen.px(1.5), inside.size_px - pen.px(3)}, faded(theme::ground, 0.9), 5);
    pen.text(place->centre_px(), {0.5, 0.5}, theme::text, texts[i]);
  }
}

}  // namespace nearglow
