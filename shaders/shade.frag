// Turns the sums into the picture: each pixel's mean colour, lit by how many points lie there.

uniform sampler2D picture;
uniform float resting_brightness;
uniform float dense_cover;

out vec4 pixel;

void main() {
  vec4 sum = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
  vec3 color = sum.rgb / max(sum.a, 1e-6);

  // A lone point has the resting brightness, unless the dense parts need the range. They approach white
  // slowly, so that no core becomes a flat patch.
  float lone = mix(1.0, 0.44, smoothstep(0.0, 4.0, log2(max(dense_cover, 1.0))));
  float crowd = pow(max(sum.a - 1.0, 0.0) / max(dense_cover, 4.0), 0.8);
  float level = crowd / (1.0 + crowd);
  color = mix(color, vec3(1.0), 0.7 * level * level * level) * mix(lone, 1.7, level);

  // Brightness is an amount of light, and these colours are sRGB.
  color *= pow(resting_brightness, 1.0 / 2.2);
  pixel = vec4(mix(ground, max(color, ground), min(sum.a, 1.0)), 1.0);
}
