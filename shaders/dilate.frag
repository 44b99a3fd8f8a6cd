// Dilates splats to a small point size: each pixel gathers the splats whose discs cover it.

out vec4 pixel;

void main() {
  ivec2 here = ivec2(gl_FragCoord.xy);
  int reach_px = int(blend == blend_depth ? radius_px : radius_px + 0.49);
  ivec2 low = max(here - reach_px, 0);
  ivec2 high = min(here + reach_px, ivec2(screen_px) - 1);
  pixel = vec4(0.0);
  uvec2 winner = uvec2(0u);
  float least = 3e38;
  float winner_cover = 1.0;
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      vec2 step_px = vec2(ivec2(x, y) - here);
      uvec2 halves = halves_at(ivec2(x, y));
      if (blend == blend_sum) {
        pixel += pixel_of(halves) * cover(radius_px - length(step_px));
        continue;
      }
      float coverage = blend == blend_rank ? ranked_cover(step_px) : float(disc_covers(step_px, radius_px));
      float order = blend == blend_rank ? ranked_order(depth_in(halves), coverage) : depth_in(halves);
      if (halves != uvec2(0u) && coverage > 0.0 && order < least) {
        least = order;
        winner = halves;
        winner_cover = coverage;
      }
    }
  }
  if (blend != blend_sum) pixel = pixel_of(winner) * winner_cover;
}
