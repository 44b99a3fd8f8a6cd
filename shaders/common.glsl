// Prepended to every shader. Pixel coordinates start at the top left, as in the rest of the program.


const uint mark_halo = 0u;
const uint mark_ring = 1u;
const uint mark_line = 2u;

vec2 clip_from_px(vec2 px, vec2 screen_px) {
  return vec2(2.0, -2.0) * px / screen_px + vec2(-1.0, 1.0);
}

// Antialiased coverage of a pixel whose centre is `inside_px` inside a shape's edge.
float cover(float inside_px) {
  return clamp(inside_px + 0.5, 0.0, 1.0);
}

// As in core/screen_metric.h.
bool disc_covers(vec2 step_px, float radius_px) {
  return dot(step_px, step_px) <= radius_px * radius_px;
}
