// A Shadertoy-style effect: tessera render scenes/shaders/rings.frag

#include "palette.glsl"

void mainImage(out vec4 color, in vec2 pixel) {
  vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
  float waves = cos(16.0 * length(p - vec2(0.6, 0.1)) - 6.0 * iTime) + cos(16.0 * length(p + vec2(0.6, 0.1)) - 6.0 * iTime);
  color = vec4(palette(0.5 + 0.25 * waves) * (1.0 - 0.15 * dot(p, p)), 1.0);
}
