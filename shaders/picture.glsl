// Prepended to every shader, after common.glsl. Reads one layer of the points' image from a texture or raw splats.

// How points that share a pixel are combined, as in point_layer.h, and what the pixel then holds.
const int blend_sum = 0;    // The sum of colour * coverage, and the sum of coverage.
const int blend_rank = 1;   // The same for the point of the lowest rank alone.
const int blend_depth = 2;  // The colour and the depth of the nearest point.

uniform sampler2D picture;
uniform usamplerBuffer splats;
uniform sampler1D color_map;
uniform vec2 screen_px;
uniform int blend;
uniform int layer;
uniform float radius_px;
uniform float splat_weight;  // Scales counts up while only some LOD slices are drawn.
uniform bool from_splats;    // Whether the splats are read in place of the texture, or of the sprites.

// A PackedColor is described in core/color.h.
vec3 color_of(uint packed_color) {
  if ((packed_color & 0x1000000u) == 0u) return texelFetch(color_map, int(packed_color & 255u), 0).rgb;
  return vec3(uvec3(packed_color, packed_color >> 8, packed_color >> 16) & 255u) / 255.0;
}

// A depth of 0 is reserved for pixels with no point.
vec4 surface_of(vec3 color, float depth) {
  return vec4(color, max(depth, 1e-30));
}

// Ranked discs are opaque, and their soft edges show only where no disc is. `step_px` leads from the centre.
float ranked_cover(vec2 step_px) {
  bool is_own_pixel = max(abs(step_px.x), abs(step_px.y)) <= 0.5;
  return is_own_pixel ? 1.0 : min(cover(radius_px - length(step_px)) / 0.75, 1.0);
}

// From 0 to 1. The lowest wins.
float ranked_order(float rank, float coverage) {
  return coverage == 1.0 ? rank * exp2(-17.0) : 1.0 - 0.5 * coverage;
}

// A Splat is described in core/splat.h. This leaves out its layer, and gives 0 for one of another layer. `px` is
// in gl_FragCoord's terms.
uvec2 halves_at(ivec2 px) {
  ivec2 size_px = ivec2(screen_px);
  uvec2 halves = texelFetch(splats, (size_px.y - 1 - px.y) * size_px.x + px.x).xy;
  return int(halves.y >> 29) == layer ? halves & uvec2(0xFFFFFFFFu, 0x1FFFFFFFu) : uvec2(0u);
}

float depth_in(uvec2 halves) {
  return halves == uvec2(0u) ? 0.0 : uintBitsToFloat(~(halves.y << 7 | halves.x >> 25) & 0x7FFFFFFFu);
}

float count_in(uvec2 halves) {
  return blend == blend_sum ? (128.0 * float(halves.y) + float(halves.x >> 25)) * splat_weight : 1.0;
}

vec4 pixel_of(uvec2 halves) {
  if (halves == uvec2(0u)) return vec4(0.0);
  vec3 color = color_of(halves.x);
  return blend == blend_depth ? surface_of(color, depth_in(halves)) : vec4(color, 1.0) * count_in(halves);
}

vec4 picture_at(ivec2 px) {
  return from_splats ? pixel_of(halves_at(px)) : texelFetch(picture, px, 0);
}

float depth_at(ivec2 px) {
  return from_splats ? depth_in(halves_at(px)) : texelFetch(picture, px, 0).a;
}
