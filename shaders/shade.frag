// Turns the sums into the picture: each pixel's mean colour, lit by how many points lie there.

uniform float gain;       // The resting brightness, as a factor on sRGB.
uniform float lone;       // The light of a single point.
uniform float dense;      // The light of the densest parts.
uniform float paling;     // How near to white they come.
uniform float per_dense;  // One over the cover in the dense parts.

out vec4 pixel;

void main() {
  vec4 sum = picture_at(ivec2(gl_FragCoord.xy));
  if (sum.a == 0.0) {
    pixel = vec4(ground, 1.0);
    return;
  }
  // The dense parts approach white slowly, so that no core becomes a flat patch.
  float crowd = pow(max(sum.a - 1.0, 0.0) * per_dense, 0.8);
  float level = crowd / (1.0 + crowd);
  vec3 color = mix(sum.rgb / sum.a, vec3(1.0), paling * level * level * level) * (mix(lone, dense, level) * gain);
  pixel = vec4(mix(ground, max(color, ground), min(sum.a, 1.0)), 1.0);
}
