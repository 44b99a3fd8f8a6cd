// A disc for each sprite, which the engine has projected already, or for each splat.

layout(location = 0) in vec3 spot;
layout(location = 1) in uint packed_color;

uniform float border_px;

flat out vec2 centre;  // In gl_FragCoord's terms.
flat out vec3 color;
flat out float depth;
flat out float count;

void main() {
  bool is_drawn;
  if (from_splats) {
    ivec2 px = ivec2(gl_VertexID % int(screen_px.x), gl_VertexID / int(screen_px.x));
    uvec2 halves = halves_at(px);
    is_drawn = halves != uvec2(0u);
    centre = vec2(px) + 0.5;
    color = color_of(halves.x);
    depth = depth_in(halves);
    count = count_in(halves);
  } else {
    vec2 px = blend == blend_depth ? floor(spot.xy) + 0.5 : spot.xy;
    is_drawn = int(packed_color >> 25) == layer;
    centre = vec2(px.x, screen_px.y - px.y);
    color = color_of(packed_color);
    depth = spot.z;
    count = 1.0;
  }
  vec2 clip = clip_from_px(vec2(centre.x, screen_px.y - centre.y) + border_px, screen_px + 2.0 * border_px);
  gl_Position = is_drawn ? vec4(clip, 0.0, 1.0) : vec4(-9.0, -9.0, 9.0, 1.0);
  gl_PointSize = blend == blend_depth ? 2.0 * floor(radius_px) + 1.0 : 2.0 * radius_px + 1.0;
}
