// Adds one smooth disc to the sums.

flat in vec2 centre;
flat in vec3 color;
flat in float count;

out vec4 sums;

void main() {
  sums = vec4(color, 1.0) * count * cover(radius_px - distance(gl_FragCoord.xy, centre));
}
