#pragma once
// Between sRGB values, linear light and the display.

uniform float ts_exposure;

vec3 to_linear(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }

vec3 to_srgb(vec3 c) { return mix(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))); }

vec3 tone_map(vec3 c) {
#if defined(TONE_neutral)
  // Khronos PBR Neutral: takes away the 4% that every dielectric reflects, and compresses what is left above 0.76.
  float darkest = min(min(c.r, c.g), min(c.b, 0.08));
  c -= darkest - 6.25 * darkest * darkest;
  float peak = max(max(c.r, c.g), max(c.b, 0.76));
  float compressed = 1 - 0.24 * 0.24 / (peak - 0.52);
  return mix(vec3(compressed), c * (compressed / peak), 1 / (0.15 * (peak - compressed) + 1));
#elif defined(TONE_aces)
  // Narkowicz's fit to the ACES curve.
  c *= 0.6;
  return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14);
#elif defined(TONE_reinhard)
  return c / (1 + c);
#else
  return c;
#endif
}

vec3 to_display(vec3 light) {
  vec3 c = tone_map(min(light * ts_exposure, 1e6));
  // A fit to the sRGB curve from square roots, which are cheaper than pow. It is within a tenth of an 8-bit step.
  vec3 root = sqrt(c);
  vec3 curve = 0.833727 * root + 0.298130 * sqrt(root) - 0.0553076 * min(c, 1) - 0.0769083;
  return mix(curve, c * 12.92, lessThan(c, vec3(0.0031308)));
}
