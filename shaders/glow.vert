// A quad around each mark. A line has two ends; for a halo or a ring they coincide.

layout(location = 0) in vec4 ends_px;
layout(location = 1) in float mark_strength;
layout(location = 2) in uint mark_kind;

uniform float scale;
uniform float core_px;

out vec2 offset_px;  // From the first end: along the mark, and across it.
flat out float strength;
flat out uint kind;

void main() {
  vec2 span = ends_px.zw - ends_px.xy;
  float length_px = length(span);
  vec2 along = length_px > 0.0 ? span / length_px : vec2(1.0, 0.0);
  float reach_px = mark_kind == mark_line ? 2.0 * scale : core_px + 22.0 * scale;
  float end_px = mark_kind == mark_line ? length_px : reach_px;

  offset_px = vec2((gl_VertexID & 1) == 0 ? -reach_px : end_px, (gl_VertexID & 2) == 0 ? -reach_px : reach_px);
  vec2 px = ends_px.xy + offset_px.x * along + offset_px.y * vec2(-along.y, along.x);
  gl_Position = vec4(clip_from_px(px, screen_px), 0.0, 1.0);
  strength = mark_strength;
  kind = mark_kind;
}
