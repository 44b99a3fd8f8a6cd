// Draws one opaque disc. That of a 3D point is on exactly the pixels where it can be picked.

flat in vec2 centre;
flat in vec3 color;
flat in float depth;

out vec4 pixel;

void main() {
  vec2 step_px = gl_FragCoord.xy - centre;
  float coverage = blend == blend_rank ? ranked_cover(step_px) : float(disc_covers(round(step_px), radius_px));
  if (coverage == 0.0) discard;
  // Scaling by a power of two into [0, 1] is exact, so the depth test orders points as the pick does.
  gl_FragDepth = blend == blend_rank ? ranked_order(depth, coverage) : depth * exp2(-64.0);
  pixel = blend == blend_rank ? vec4(color, 1.0) * coverage : surface_of(color, depth);
}
