// Eye-dome lighting: a pixel darkens by how far it lies behind its neighbours, which shows slopes and edges
// with no need for normals.

uniform float gain;  // The resting brightness, as a factor on sRGB.
uniform float strength;
uniform int reach_px;
uniform bool perspective;

out vec4 pixel;

const ivec2 ways[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));

void main() {
  ivec2 px = ivec2(gl_FragCoord.xy);
  vec4 here = picture_at(px);
  if (here.a == 0.0) {
    pixel = vec4(ground, 1.0);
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
  vec3 color = here.rgb * (exp(-0.75 * strength * shade) * 1.25 * gain);
  pixel = vec4(max(color, ground), 1.0);
}
