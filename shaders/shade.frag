// Tone-maps flat points: each pixel's colour, brightened by its point density.

uniform float lone;       // The level of a single point, as toned() takes it.
uniform float dense;      // That of the densest regions.
uniform float whitening;  // How far those blend toward the ground's opposite.
uniform float per_dense;  // 1 / the summed coverage in dense regions.

out vec4 pixel;

void main() {
  vec4 sum = picture_at(ivec2(gl_FragCoord.xy));
  if (sum.a == 0.0) {
    pixel = layer_pixel(ground, 0.0);
    return;
  }
  // A Reinhard curve saturates slowly, so that dense cores do not clip to a flat patch.
  float crowd = pow(max(sum.a - 1.0, 0.0) * per_dense, 0.8);
  float share = crowd / (1.0 + crowd);
  vec3 color = mix(sum.rgb / sum.a, vec3(is_light() ? 0.0 : 1.0), whitening * share * share * share);
  pixel = layer_pixel(toned(color, mix(lone, dense, share)), min(sum.a, 1.0));
}
