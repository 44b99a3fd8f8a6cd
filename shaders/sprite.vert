// The engine has projected the points already.

layout(location = 0) in vec3 spot;
layout(location = 1) in uint packed_color;

uniform float border_px;

flat out vec2 centre;  // In gl_FragCoord's terms.
flat out vec3 color;
flat out float depth;

void main() {
  vec2 px = solid ? floor(spot.xy) + 0.5 : spot.xy;
  gl_Position = vec4(clip_from_px(px + border_px, screen_px + 2.0 * border_px), 0.0, 1.0);
  gl_PointSize = solid ? 2.0 * floor(radius_px) + 1.0 : 2.0 * radius_px + 1.0;
  centre = vec2(px.x, screen_px.y - px.y);
  color = color_of(packed_color);
  depth = spot.z;
}
