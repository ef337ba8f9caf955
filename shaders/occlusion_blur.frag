// Averages four steps of the occlusion along an axis, keeping to the pixel's own surface.

layout(location = 0) out vec2 o_occlusion;

layout(binding = 0) uniform sampler2D ts_occlusion;
uniform vec2 ts_axis;
uniform vec2 ts_settings;

vec2 fetch(int steps) {
  ivec2 place = ivec2(gl_FragCoord.xy + steps * ts_axis);
  return texelFetch(ts_occlusion, clamp(place, ivec2(0), textureSize(ts_occlusion, 0) - 1), 0).xy;
}

void main() {
  vec2 taps[5] = vec2[](fetch(-2), fetch(-1), fetch(0), fetch(1), fetch(2));
  float depth = taps[2].y;
  // The gentler side gives the surface's slope, as the other may lie across an outline.
  float before = depth - taps[1].y, after = taps[3].y - depth;
  float slope = abs(before) < abs(after) ? before : after;
  vec2 sum = vec2(0);
  for (int i = 0; i < 5; ++i) {
    float miss = abs(taps[i].y - depth - (i - 2) * slope);
    float weight = (i == 0 || i == 4 ? 0.5 : 1) * clamp(2 - 20 * miss / ts_settings.x, 0, 1);
    sum += weight * vec2(taps[i].x, 1);
  }
  o_occlusion = vec2(sum.x / sum.y, depth);
}
