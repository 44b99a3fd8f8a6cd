// Tone-maps the 2D sums: each pixel's mean colour, brightened by its point density.

uniform float gain;       // The resting brightness, as a factor on sRGB.
uniform float lone;       // The brightness of a single point.
uniform float dense;      // The brightness of the densest regions.
uniform float whitening;     // How far those blend toward white.
uniform float per_dense;  // 1 / the summed coverage in dense regions.

out vec4 pixel;

void main() {
  vec4 sum = picture_at(ivec2(gl_FragCoord.xy));
  if (sum.a == 0.0) {
    pixel = vec4(ground, 1.0);
    return;
  }
  // A Reinhard curve saturates slowly, so that dense cores do not clip to a flat patch.
  float crowd = pow(max(sum.a - 1.0, 0.0) * per_dense, 0.8);
  float level = crowd / (1.0 + crowd);
  vec3 color = mix(sum.rgb / sum.a, vec3(1.0), whitening * level * level * level) * (mix(lone, dense, level) * gain);
  pixel = vec4(mix(ground, max(color, ground), min(sum.a, 1.0)), 1.0);
}
