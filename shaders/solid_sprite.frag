// Draws one opaque disc of a 3D point, on exactly the pixels where it can be picked.

flat in vec2 centre;
flat in vec3 color;
flat in float depth;

out vec4 surface;

void main() {
  if (!disc_covers(round(gl_FragCoord.xy - centre), radius_px)) discard;
  // Scaling by a power of two into [0, 1] is exact, so the depth test orders points as the pick does.
  gl_FragDepth = depth * exp2(-64.0);
  surface = surface_of(color, depth);
}
