// Screen-space ambient occlusion, after Alchemy (McGuire, Osman, Bukowski and Hennessy, 2011). The sample pattern
// repeats every 4 by 4 pixels, which occlusion_blur.frag averages away, so nothing is random.

in vec2 v_uv;
layout(location = 0) out vec2 o_occlusion;  // The share of ambient light, and the view depth.

layout(binding = 0) uniform sampler2D ts_surfaces;  // The world normal and the view depth; all 0 on the background.
uniform mat3 ts_view_turn;
uniform vec4 ts_lens;      // xy: half the view's size at a depth of 1. zw: the same, for an orthographic view.
uniform vec2 ts_settings;  // The radius and the strength.

const int taps = 16;

vec3 view_position(vec2 uv, float depth) { return vec3((2 * uv - 1) * (ts_lens.xy * depth + ts_lens.zw), -depth); }

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 surface = texelFetch(ts_surfaces, pixel, 0);
  o_occlusion = vec2(1, surface.w);
  if (surface.xyz == vec3(0)) return;

  vec2 size = textureSize(ts_surfaces, 0);
  vec3 centre = view_position(gl_FragCoord.xy / size, surface.w);
  vec3 normal = ts_view_turn * surface.xyz;
  float reach = 0.5 * size.y * ts_settings.x / (ts_lens.y * surface.w + ts_lens.w);
  int cell = (pixel.x & 3) + 4 * (pixel.y & 3);
  // The 16 pixels share out one sunflower spiral, each taking every 16th of its points.
  float angle = cell * 2.3999632;
  float first = (cell + 0.5) / 16;
  const mat2 sixteen_turns = mat2(0.764649, 0.644447, -0.644447, 0.764649);
  vec2 spoke = vec2(cos(angle), sin(angle)) * min(reach, 0.3 * size.y);
  float sum = 0;
  for (int i = 0; i < taps; ++i) {
    vec2 place = floor(gl_FragCoord.xy + spoke * ((i + first) / taps)) + 0.5;
    vec2 inside = clamp(place, vec2(0.5), size - 0.5);
    float depth = place == inside ? texelFetch(ts_surfaces, ivec2(inside), 0).w : 0;
    vec3 offset = (view_position(place / size, depth) - centre) / ts_settings.x;
    float squared = dot(offset, offset);
    // What lies beyond the radius counts for nothing, which keeps halos from around nearer objects.
    float closeness = depth != 0 ? clamp(1.5 - 1.5 * squared, 0, 1) : 0;
    sum += closeness * max(dot(normal, offset) * inversesqrt(squared + 1e-4) - 0.08, 0);
    spoke = sixteen_turns * spoke;
  }
  o_occlusion.x = exp(-3 * ts_settings.y * sum / taps);
}
