// Colours are premultiplied by alpha, so a mark at half strength is halfway to what lies under it.

uniform float scale;
uniform float core_px;

in vec2 offset_px;
flat in float strength;
flat in uint kind;

out vec4 pixel;

const vec3 amber = vec3(1.0, 0.56, 0.14);
const vec3 umber = vec3(0.42, 0.16, 0.0);
const vec3 gold = vec3(1.0, 0.8, 0.45);
const vec3 warm_white = vec3(1.0, 0.98, 0.9);

vec4 over(vec3 color, float alpha, vec4 under) {
  return vec4(color, 1.0) * alpha + under * (1.0 - alpha);
}

void main() {
  float radius_px = length(offset_px);
  float ring_px = core_px + 7.5 * scale;

  if (kind == mark_halo) {
    float near = clamp(1.0 - (radius_px - core_px) / (21.0 * scale), 0.0, 1.0);
    float halo = 0.3 * near * near + 0.65 * pow(near, 8.0);
    // A dark rim sets the core off from bright points and from a light ground.
    vec4 rim = over(umber, 0.8 * cover(core_px + 1.3 * scale - radius_px), vec4(amber, 0.92) * halo);
    pixel = over(warm_white, cover(core_px - radius_px), rim);
  } else if (kind == mark_ring) {
    // A dark edge keeps the ring clear on bright points.
    float off_px = abs(radius_px - ring_px);
    pixel = over(gold, cover(0.7 * scale - off_px), vec4(0.0, 0.0, 0.0, 0.45 * cover(1.9 * scale - off_px)));
  } else {
    pixel = vec4(is_light() ? umber : gold, 1.0) * 0.7 * cover(0.55 * scale - abs(offset_px.y)) * cover(offset_px.x - ring_px);
  }
  pixel *= strength;
}
