// Prepended to every shader, after common.glsl. Reads the points' image from a texture or raw splats. A pixel
// is (sum of colour * coverage, sum of coverage) in 2D, and (colour, depth) in 3D.

uniform sampler2D picture;
uniform usamplerBuffer splats;
uniform sampler1D color_map;
uniform vec2 screen_px;
uniform bool solid;
uniform float radius_px;
uniform float splat_weight;  // Scales counts up while only some LOD slices are drawn.
uniform bool from_splats;    // One-pixel points skip the texture, and are read from the splats.

// A PackedColor is described in core/color.h.
vec3 color_of(uint packed_color) {
  if (packed_color < 256u) return texelFetch(color_map, int(packed_color), 0).rgb;
  return vec3(uvec3(packed_color, packed_color >> 8, packed_color >> 16) & 255u) / 255.0;
}

// A depth of 0 is reserved for pixels with no point.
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
