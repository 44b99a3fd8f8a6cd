// Dilates splats to the point size: each pixel gathers the splats whose discs cover it.

out vec4 pixel;

void main() {
  ivec2 here = ivec2(gl_FragCoord.xy);
  int reach_px = int(solid ? radius_px : radius_px + 0.49);
  ivec2 low = max(here - reach_px, 0);
  ivec2 high = min(here + reach_px, ivec2(screen_px) - 1);

  pixel = vec4(0.0);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      vec2 step_px = vec2(ivec2(x, y) - here);
      vec4 splat = splat_at(ivec2(x, y));
      if (!solid) {
        pixel += splat * cover(radius_px - length(step_px));
      } else if (splat.a > 0.0 && (pixel.a == 0.0 || splat.a < pixel.a) && disc_covers(step_px, radius_px)) {
        pixel = splat;
      }
    }
  }
}
