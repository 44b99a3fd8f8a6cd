// Goes before every shader, after common.glsl: the picture of the points, in either of its forms.
// A pixel of it holds, in 2D, the sums of colour times cover and of cover; in 3D, a colour and a depth.

uniform sampler2D picture;
uniform usamplerBuffer splats;
uniform sampler1D color_map;
uniform vec2 screen_px;
uniform bool solid;
uniform float radius_px;
uniform float splat_weight;  // How many points each counted one stands for.
uniform bool from_splats;    // Points one pixel wide need no picture between the splats and the screen.

// A Paint is described in core/color.h.
vec3 color_of(uint packed_color) {
  if (packed_color < 256u) return texelFetch(color_map, int(packed_color), 0).rgb;
  return vec3(uvec3(packed_color, packed_color >> 8, packed_color >> 16) & 255u) / 255.0;
}

// A depth of 0 is kept for pixels with no point.
vec4 surface_of(vec3 color, float depth) {
  return vec4(color, max(depth, 1e-30));
}

// A Splat is described in core/splat.h. `px` is in gl_FragCoord's terms.
uvec2 halves_at(ivec2 px) {
  ivec2 size_px = ivec2(screen_px);
  return texelFetch(splats, (size_px.y - 1 - px.y) * size_px.x + px.x).xy;
}

float depth_in(uvec2 halves) {
  return halves == uvec2(0u) ? 0.0 : uintBitsToFloat(~(halves.y << 7 | halves.x >> 25) & 0x7FFFFFFFu);
}

vec4 splat_at(ivec2 px) {
  uvec2 halves = halves_at(px);
  if (halves == uvec2(0u)) return vec4(0.0);
  vec3 color = color_of(halves.x & 0x1FFFFFFu);
  if (solid) return surface_of(color, depth_in(halves));
  return vec4(color, 1.0) * (128.0 * float(halves.y) + float(halves.x >> 25)) * splat_weight;
}

vec4 picture_at(ivec2 px) {
  return from_splats ? splat_at(px) : texelFetch(picture, px, 0);
}

float depth_at(ivec2 px) {
  return from_splats ? depth_in(halves_at(px)) : texelFetch(picture, px, 0).a;
}
