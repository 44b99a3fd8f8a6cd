#include "app/render/gl/glow_layer.h"

#include <glm/geometric.hpp>

#include "app/render/imgui/theme.h"

namespace nearglow {
namespace {

/// One quad. The kinds' numbers are also in common.glsl.
struct Mark {
  enum Kind : std::uint32_t { halo, ring, line };

  glm::vec2 from_px;
  glm::vec2 to_px;
  float strength;
  Kind kind;
};

std::vector<Mark> marks_of(const Highlights& highlights, glm::ivec2 screen_px) {
  // The nearest point may be any distance off screen, and OpenGL would lose the direction of so long a line.
  const double reach_px = 2.0 * (screen_px.x + screen_px.y) + 200;
  const auto within_reach = [&](glm::dvec2 px) { return std::abs(px.x) + std::abs(px.y) < reach_px; };

  std::vector<Mark> marks;
  const std::optional<Hover>& hover = highlights.hover();
  const glm::dvec2 step = hover ? hover->position_px - hover->cursor_px : glm::dvec2(0);
  if (const double length = std::hypot(step.x, step.y); length > 0 && std::isfinite(length))
    marks.push_back(
        {hover->cursor_px + step * std::min(1.0, reach_px / length), hover->cursor_px, 1, Mark::line});
  for (const GlowSpot& spot : highlights.spots()) {
    if (within_reach(spot.px)) marks.push_back({spot.px, spot.px, spot.strength, Mark::halo});
  }
  if (hover && within_reach(hover->position_px))
    marks.push_back({hover->position_px, hover->position_px, 1, Mark::ring});
  return marks;
}

}  // namespace

GlowLayer::GlowLayer() {
  glBindVertexArray(layout_.id());
  glBindBuffer(GL_ARRAY_BUFFER, marks_.id());
  set_attribute(0, 4, GL_FLOAT, sizeof(Mark), offsetof(Mark, from_px));
  set_attribute(1, 1, GL_FLOAT, sizeof(Mark), offsetof(Mark, strength));
  set_attribute(2, 1, GL_UNSIGNED_INT, sizeof(Mark), offsetof(Mark, kind));
  for (const GLuint location : {0, 1, 2}) {
    glVertexAttribDivisor(location, 1);
  }
}

void GlowLayer::draw(const Highlights& highlights, const ViewState& view) const {
  const glm::ivec2 screen_px = view.viewport().size_px;
  const std::vector<Mark> marks = marks_of(highlights, screen_px);
  if (marks.empty()) return;
  glBindBuffer(GL_ARRAY_BUFFER, marks_.id());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(marks.size() * sizeof(Mark)), marks.data(),
               GL_STREAM_DRAW);

  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  program_.use();
  program_.set("screen_px", glm::vec2(screen_px));
  program_.set("ground", rgb_of(theme::ground));
  program_.set("scale", view.viewport().scale);
  // Even the smallest points light up large enough to see.
  program_.set("core_px", std::max(view.point_size_px() / 2, 2 * view.viewport().scale));
  glBindVertexArray(layout_.id());
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(marks.size()));
}

}  // namespace nearglow
