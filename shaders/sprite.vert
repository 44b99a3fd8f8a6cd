// The engine has projected the points already.

layout(location = 0) in vec3 spot;
layout(location = 1) in uint paint;

uniform vec2 screen_px;
uniform float border_px;
uniform float radius_px;
uniform sampler1D color_map;

flat out vec2 centre;  // In gl_FragCoord's terms.
flat out vec3 color;

void main() {
  gl_Position = vec4(clip_from_px(spot.xy + border_px, screen_px + 2.0 * border_px), 0.0, 1.0);
  gl_PointSize = 2.0 * radius_px + 1.0;
  centre = vec2(spot.x, screen_px.y - spot.y);
  color = color_of(paint, color_map);
}
