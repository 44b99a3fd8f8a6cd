// Prepended to every shader, after picture.glsl. Turns a point's colour into the one on screen.

uniform vec3 ground;
uniform vec3 dimmed;  // The colour that layers fade toward.
uniform float fading;
uniform vec2 lift;    // For colours near the ground's: how far they move, and up to what distance.

bool is_light() {
  return ground.g > 0.5;
}

// As visible_on_ground in app/render/imgui/theme.cpp.
vec3 visible(vec3 color) {
  vec3 off = is_light() ? 1.0 - color : color;
  float step = lift.x * max(1.0 - max(off.r, max(off.g, off.b)) / lift.y, 0.0);
  return color + (is_light() ? -step : step);
}

// A `level` of 1 leaves the colour as it is. Below that it nears the ground, and above that it leaves it.
vec3 toned(vec3 color, float level) {
  vec3 faded = mix(visible(color), dimmed, fading);
  if (level < 1.0) return mix(ground, faded, is_light() ? sqrt(level) : level);
  return is_light() ? faded / level : faded * level;
}

// Layers above the first are blended over it, with premultiplied alpha.
vec4 layer_pixel(vec3 color, float coverage) {
  return layer == 0 ? vec4(mix(ground, color, coverage), 1.0) : vec4(color, 1.0) * coverage;
}
