// Eye-dome lighting: a pixel darkens by how far it lies behind its neighbours, which shows slopes and edges
// with no need for normals.

uniform float lone;  // The level of a point in full light, as toned() takes it.
uniform float strength;
uniform int reach_px;
uniform bool perspective;

out vec4 pixel;

const ivec2 ways[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));

void main() {
  ivec2 px = ivec2(gl_FragCoord.xy);
  vec4 here = picture_at(px);
  if (here.a == 0.0) {
    pixel = layer_pixel(ground, 0.0);
    return;
  }

  // Depths are in units of the pivot distance, so this factor turns their differences into pixels.
  ivec2 size_px = ivec2(screen_px);
  float per_px = 1.5 * float(size_px.y) / (perspective ? here.a : 1.0);
  float shade = 0.0;
  for (int i = 0; i < 4; ++i) {
    float depth = depth_at(clamp(px + ways[i] * reach_px, ivec2(0), size_px - 1));
    float slope = depth == 0.0 ? 0.0 : max(here.a - depth, 0.0) * per_px / float(reach_px);
    shade += slope / (slope + 5.0);
  }
  // Shade stops short of a dark ground, or it would hide dark points.
  vec3 color = toned(here.rgb, lone);
  vec3 darkest = min(color, is_light() ? color * 0.35 : vec3(0.13));
  pixel = layer_pixel(mix(darkest, color, exp(-0.8 * strength * (1.0 - 0.7 * fading) * shade)), 1.0);
}
